// Loaded before a program whose waits a story need not sit out.
import { replaceSleep } from "./as-process.ts";

replaceSleep(async () => {});

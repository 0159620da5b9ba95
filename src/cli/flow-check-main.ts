// `flow check` is also bundled alone, for the same reason as select-main.ts.
import { defineCheck } from "./flow-check.ts";
import { runProgram } from "./program.ts";

void runProgram(process.argv.slice(2), async () => defineCheck);

// `select` is also bundled alone, since it starts sooner from a few chunks than from the many that all commands share.
import * as select from "./commands/select.ts";
import { runProgram } from "./program.ts";

void runProgram(process.argv.slice(2), async () => select);

import { posix } from "node:path";
import { type Invocation, programName } from "./invocation.ts";

/** What a program prints, for the few with which comment bodies, paths and commands are commonly put together. */
export function outputOf(invocation: Invocation): string | undefined {
  const [program, ...args] = invocation.words;
  const operands = args.filter((word) => word === "-" || !word.startsWith("-"));
  switch (programName(program)) {
    case "echo":
      return `${unescape(args.filter((word) => !/^-[neE]+$/.test(word)).join(" "))}\n`;
    case "printf":
      return printf(args[0] === "--" ? args.slice(1) : args);
    case "cat":
      return operands.length === 0 ? invocation.input : operands.map((path) => invocation.readFile(path)).join("");
    case "tee":
      return invocation.input;
    case "pwd":
      return invocation.cwd;
    case "dirname":
      return posix.dirname(operands[0] ?? "");
    case "export":
    case "cd":
      return "";
    case "which":
    case "command":
    case "realpath":
    case "readlink":
      return operands[0];
    default:
      return undefined;
  }
}

const unescape = (text: string): string => text.replaceAll("\\n", "\n");

function printf([format = "", ...values]: string[]): string {
  const fill = () => unescape(format.replace(/%[sbdq]/g, () => values.shift() ?? ""));
  let text = fill();
  while (values.length > 0 && /%[sbdq]/.test(format)) text += fill();
  return text;
}

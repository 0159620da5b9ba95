import { type Invocation, programName, UNKNOWN } from "./invocation.ts";

/** What a program prints, for the few with which comment bodies and commands are commonly put together. */
export function outputOf(invocation: Invocation): string {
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
    case "which":
    case "command":
      return operands[0] ?? UNKNOWN;
    default:
      return UNKNOWN;
  }
}

const unescape = (text: string): string => text.replaceAll("\\n", "\n");

function printf([format = "", ...values]: string[]): string {
  const fill = () => unescape(format.replace(/%[sbdq]/g, () => values.shift() ?? ""));
  let text = fill();
  while (values.length > 0 && /%[sbdq]/.test(format)) text += fill();
  return text;
}

import { isDeepStrictEqual } from "node:util";
// The package's default build cannot be bundled.
import {
  applyEdits,
  findNodeAtLocation,
  type JSONPath,
  modify,
  type ParseError,
  parse,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser/lib/esm/main.js";
import { describeProblem, UserError } from "../../../base/problem.ts";
import { isOurs } from "./host-settings.ts";

interface Settings {
  hooks?: Record<string, unknown>;
  [key: string]: unknown;
}

const JSONC = { allowTrailingComma: true };

/** A settings file's text, edited in place so that the user's comments, order and layout stay. */
export class SettingsText {
  readonly #file: string;
  readonly #mark: string;
  #text: string;

  constructor(file: string, text: string) {
    this.#file = file;
    this.#mark = text.startsWith("\uFEFF") ? "\uFEFF" : "";
    this.#text = text.trim() === "" ? "{}\n" : text.slice(this.#mark.length);
    const errors: ParseError[] = [];
    parse(this.#text, errors, JSONC);
    if (errors[0]) this.#refuse(errors[0].offset, `This is not valid JSON (${printParseErrorCode(errors[0].error)}).`);
    this.#expect([], "object");
    this.#expect(["hooks"], "object");
  }

  get text(): string {
    return this.#mark + this.#text;
  }

  get #value(): Settings {
    // The copy has ordinary prototypes, which comparing needs.
    return structuredClone(parse(this.#text, [], JSONC) as Settings);
  }

  /** Makes `entry` our only one for the event. */
  put(event: string, entry: object): void {
    this.#expect(["hooks", event], "array");
    const ours = this.#entries(event).filter((other) => handlersOf(other).some(isOurs));
    if (isDeepStrictEqual(ours, [entry])) return;
    this.#removeFrom(event);
    this.#set(["hooks", event, -1], entry);
  }

  require(preamble: Record<string, number>): void {
    for (const [key, value] of Object.entries(preamble)) if (!(key in this.#value)) this.#set([key], value);
  }

  removeOurs(): void {
    const emptied = Object.keys(this.#value.hooks ?? {}).filter((event) => this.#removeFrom(event));
    for (const event of emptied) if (this.#entries(event).length === 0) this.#set(["hooks", event], undefined);
    if (emptied.length > 0 && Object.keys(this.#value.hooks ?? {}).length === 0) this.#set(["hooks"], undefined);
  }

  /** Nothing of the user's is left, not even a comment. */
  holdsOnly(preamble: object): boolean {
    return [JSON.stringify(preamble), "{}"].includes(this.#text.replace(/\s/g, ""));
  }

  #entries(event: string): unknown[] {
    const entries = this.#value.hooks?.[event];
    return Array.isArray(entries) ? entries : [];
  }

  #removeFrom(event: string): boolean {
    const paths = this.#entries(event).flatMap((entry, at): JSONPath[] => {
      const handlers = handlersOf(entry);
      const ours = handlers.flatMap((handler, index) => (isOurs(handler) ? [[at, "hooks", index]] : []));
      return ours.length > 0 && ours.length === handlers.length ? [[at]] : ours;
    });
    for (const path of paths.toReversed()) this.#set(["hooks", event, ...path], undefined);
    return paths.length > 0;
  }

  #set(path: JSONPath, value: unknown): void {
    const indent = /^[ \t]+(?=")/m.exec(this.#text)?.[0] ?? "  ";
    const formattingOptions = { insertSpaces: !indent.includes("\t"), tabSize: indent.length };
    this.#text = applyEdits(this.#text, modify(this.#text, path, value, { formattingOptions }));
  }

  #expect(path: string[], type: "object" | "array"): void {
    const tree = parseTree(this.#text, [], JSONC);
    const node = tree && findNodeAtLocation(tree, path);
    if (node && node.type !== type) this.#refuse(node.offset, `${path.join(".") || "The file"} must be an ${type}.`);
  }

  #refuse(offset: number, message: string): never {
    const line = this.#text.slice(0, offset).split("\n").length;
    throw new UserError(
      describeProblem({ file: this.#file, line, message }),
      "Fix it and try again. Nothing was changed.",
    );
  }
}

/** Some hosts group handlers under a matcher; in the others an entry is the handler. */
function handlersOf(entry: unknown): unknown[] {
  const { hooks } = (entry ?? {}) as { hooks?: unknown };
  return Array.isArray(hooks) ? hooks : [entry];
}

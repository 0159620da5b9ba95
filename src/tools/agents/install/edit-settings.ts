import { isDeepStrictEqual } from "node:util";
// The package's default build cannot be bundled.
import * as jsonc from "jsonc-parser/lib/esm/main.js";
import { describeProblem, UserError } from "../../../base/problem.ts";
import { isOurHandler } from "./host-settings.ts";

const JSONC = { allowTrailingComma: true };

/** A settings file's text, edited in place so that the user's comments, order and layout stay. */
export function editSettings(file: string, original: string) {
  const mark = original.startsWith("\uFEFF") ? "\uFEFF" : "";
  let text = original.trim() === "" ? "{}\n" : original.slice(mark.length);
  // The copy has ordinary prototypes, which comparing needs.
  const value = () => structuredClone(jsonc.parse(text, [], JSONC) as { hooks?: Record<string, unknown> });
  const events = () => Object.keys(value().hooks ?? {});

  function entriesOf(event: string): unknown[] {
    const entries = value().hooks?.[event];
    return Array.isArray(entries) ? entries : [];
  }

  function set(path: jsonc.JSONPath, to: unknown): void {
    const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
    const formattingOptions = { insertSpaces: !indent.includes("\t"), tabSize: indent.length };
    text = jsonc.applyEdits(text, jsonc.modify(text, path, to, { formattingOptions }));
  }

  function removeFrom(event: string): boolean {
    const paths = entriesOf(event).flatMap((entry, at): jsonc.JSONPath[] => {
      const handlers = handlersOf(entry);
      const ours = handlers.flatMap((handler, index) => (isOurHandler(handler) ? [[at, "hooks", index]] : []));
      return ours.length > 0 && ours.length === handlers.length ? [[at]] : ours;
    });
    for (const path of paths.toReversed()) set(["hooks", event, ...path], undefined);
    return paths.length > 0;
  }

  function expect(path: string[], type: "object" | "array"): void {
    const tree = jsonc.parseTree(text, [], JSONC);
    const node = tree && jsonc.findNodeAtLocation(tree, path);
    if (node && node.type !== type) refuse(node.offset, `${path.join(".") || "The file"} must be an ${type}.`);
  }

  function refuse(offset: number, message: string): never {
    const line = text.slice(0, offset).split("\n").length;
    throw new UserError(describeProblem({ file, line, message }), "Fix it and try again. Nothing was changed.");
  }

  const errors: jsonc.ParseError[] = [];
  jsonc.parse(text, errors, JSONC);
  if (errors[0]) refuse(errors[0].offset, `This is not valid JSON (${jsonc.printParseErrorCode(errors[0].error)}).`);
  expect([], "object");
  expect(["hooks"], "object");

  return {
    /** The text in which each of `entries` is our only one for its event. */
    withOurs(preamble: object, entries: Record<string, object>): string {
      for (const [key, to] of Object.entries(preamble)) if (!(key in value())) set([key], to);
      for (const [event, entry] of Object.entries(entries)) {
        expect(["hooks", event], "array");
        const ours = entriesOf(event).filter((other) => handlersOf(other).some(isOurHandler));
        if (isDeepStrictEqual(ours, [entry])) continue;
        removeFrom(event);
        set(["hooks", event, -1], entry);
      }
      return mark + text;
    },
    /** Empty if taking ours out leaves nothing of the user's, not even a comment. */
    withoutOurs(preamble: object): string {
      const emptied = events().filter(removeFrom);
      if (emptied.length === 0) return original;
      for (const event of emptied) if (entriesOf(event).length === 0) set(["hooks", event], undefined);
      if (events().length === 0) set(["hooks"], undefined);
      return [JSON.stringify(preamble), "{}"].includes(text.replace(/\s/g, "")) ? "" : mark + text;
    },
  };
}

/** Some hosts group handlers under a matcher; in the others an entry is the handler. */
function handlersOf(entry: unknown): unknown[] {
  const { hooks } = (entry ?? {}) as { hooks?: unknown };
  return Array.isArray(hooks) ? hooks : [entry];
}

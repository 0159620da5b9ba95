import { isDeepStrictEqual } from "node:util";
// The package's default build cannot be bundled.
import * as jsonc from "jsonc-parser/lib/esm/main.js";
import { describeProblem, UserError } from "../../../base/problem.ts";
import { isOurHandler, isOurRule } from "./host-settings.ts";

const JSONC = { allowTrailingComma: true };

/** A settings file's text, edited in place so that the user's comments, order and layout stay. */
export function editSettings(file: string, original: string) {
  const mark = original.startsWith("\uFEFF") ? "\uFEFF" : "";
  let text = original.trim() === "" ? "{}\n" : original.slice(mark.length);
  // The copy has ordinary prototypes, which comparing needs.
  const value = () => structuredClone(jsonc.parse(text, [], JSONC) as { hooks?: Record<string, unknown> });
  const events = () => Object.keys(value().hooks ?? {});

  const entriesOf = (event: string) => listAt(["hooks", event]);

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

  function listAt(path: string[]): unknown[] {
    const list = path.reduce<unknown>((inner, key) => (inner as Record<string, unknown> | undefined)?.[key], value());
    return Array.isArray(list) ? list : [];
  }

  function removeRules(path: string[], kept: string[] = []): boolean {
    const places = listAt(path).flatMap((rule, at) => (isOurRule(rule) && !kept.includes(rule as string) ? at : []));
    for (const at of places.toReversed()) set([...path, at], undefined);
    return places.length > 0;
  }

  function permit(path: string[], rules: string[]): void {
    expect(path.slice(0, -1), "object");
    expect(path, "array");
    if (removeRules(path, rules) && rules.length === 0) prune(path);
    for (const rule of rules) if (!listAt(path).includes(rule)) set([...path, -1], rule);
  }

  /** Removes what is at `path` if it is empty, and then its parent if that is. */
  function prune(path: string[]): void {
    const tree = jsonc.parseTree(text, [], JSONC);
    if (path.length === 0 || !tree || jsonc.findNodeAtLocation(tree, path)?.children?.length !== 0) return;
    set(path, undefined);
    prune(path.slice(0, -1));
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
    /** The text in which each of `entries` is our only one for its event, and `rules` ours in their list. */
    withOurs(preamble: object, entries: Record<string, object>, permitsAt?: string[], rules: string[] = []): string {
      for (const [key, to] of Object.entries(preamble)) if (!(key in value())) set([key], to);
      for (const [event, entry] of Object.entries(entries)) {
        expect(["hooks", event], "array");
        const ours = entriesOf(event).filter((other) => handlersOf(other).some(isOurHandler));
        if (isDeepStrictEqual(ours, [entry])) continue;
        removeFrom(event);
        set(["hooks", event, -1], entry);
      }
      if (permitsAt) permit(permitsAt, rules);
      return mark + text;
    },
    /** Empty if taking ours out leaves nothing of the user's, not even a comment. */
    withoutOurs(preamble: object, permitsAt?: string[]): string {
      const emptied = events().filter(removeFrom);
      if (emptied.length === 0) return original;
      for (const event of emptied) prune(["hooks", event]);
      if (permitsAt && removeRules(permitsAt)) prune(permitsAt);
      return [JSON.stringify(preamble), "{}"].includes(text.replace(/\s/g, "")) ? "" : mark + text;
    },
  };
}

/** Some hosts group handlers under a matcher; in the others an entry is the handler. */
export function handlersOf(entry: unknown): unknown[] {
  const { hooks } = (entry ?? {}) as { hooks?: unknown };
  return Array.isArray(hooks) ? hooks : [entry];
}

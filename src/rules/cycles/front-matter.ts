import type { Fault } from "./cycle.ts";
import { type Label, labelNamed } from "./labels.ts";
import { notALabel } from "./near-misses.ts";

/** Far more than any set of labels, and little enough that crafted YAML cannot stall the parser. */
const MAX_LENGTH = 8 * 1024;

/** `body` is the text with what was read here blanked out, so that lines keep their numbers. */
export async function readFrontMatter(text: string): Promise<{ body: string; labels: Label[]; faults: Fault[] }> {
  const none = { body: text, labels: [], faults: [] };
  const start = text.slice(0, MAX_LENGTH);
  const [whole, source] = /^(\s*---[ \t]*\n(?:.*\n)*?)[ \t]*(?:---|\.\.\.)[ \t]*(?:\n|$)/.exec(start) ?? [];
  if (whole === undefined || source === undefined) return none;

  const { readYaml, isMap, isScalar, isSeq } = await import("../../base/yaml.ts");
  // Every value is text: `run: true` is the command `true`.
  const { document, lineOf, errors } = readYaml(source, "failsafe");
  const [invalid] = errors;
  // Its lines then stay in the body, where `run: x` is a label too.
  if (invalid)
    return { ...none, faults: [{ ...invalid, message: `The front matter is not valid YAML: ${invalid.message}` }] };
  if (!isMap(document.contents)) return none;

  const labels: Label[] = [];
  const faults: Fault[] = [];
  for (const { key, value } of document.contents.items) {
    const name = labelNamed(String(key));
    const items: unknown[] = isSeq(value) ? value.items : [value];
    const values = items.map((item) => (isScalar(item) ? (item.source ?? "").trim() : ""));
    if (name) labels.push({ name, line: lineOf(key), values });
    else faults.push(...notALabel(String(key), lineOf(key)));
  }
  return { body: whole.replace(/[^\n]/g, "") + text.slice(whole.length), labels, faults };
}

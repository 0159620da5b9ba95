// A gate that was installed earlier must hear the workflows of the new cycles end.

import { readYaml } from "../../../base/yaml.ts";
import { hearingOf, workflowFilter } from "../listening.ts";
import { addItems, applyEdits, entryOf } from "./edit-yaml.ts";

/** The gate's workflow with these names in its list, or the names that could not be put there. */
export function listenTo(source: string, names: string[]): { text: string; unheard: string[] } {
  const unheardIn = (text: string) => names.filter((name) => !hearingOf(text).workflow(name));
  const unheard = unheardIn(source);
  const list = ["on", "workflow_run", "workflows"].reduce(
    (map, key) => entryOf(map, key)?.value ?? null,
    readYaml(source, "failsafe").document.contents as Parameters<typeof addItems>[1],
  );
  if (unheard.length === 0 || !list) return { text: source, unheard };
  const items = unheard.map((name) => JSON.stringify(workflowFilter(name)));
  const text = applyEdits(source, [addItems(source, list, [list.toJSON()].flat(), items)]);
  return unheardIn(text).length === 0 ? { text, unheard: [] } : { text: source, unheard };
}

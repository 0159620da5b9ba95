import { type CycleFields, cycleText } from "./cycle-text.ts";
import { ALL_BUT_DOCS } from "./detect.ts";
import type { Purpose, Toolchain } from "./toolchain.ts";

const PURPOSES: { purpose: Purpose; title: string; when: string }[] = [
  { purpose: "tests", title: "The tests pass", when: "Code, tests, their data or the dependencies change" },
  { purpose: "lint", title: "The linter passes", when: "Code, or the linter's settings, change" },
  { purpose: "types", title: "The types check", when: "Code, its types or the compiler's settings change" },
];

const CONTEXT =
  "A change to one of the paths always runs this. For any other change, the model reads the sentence above.";

const TRIED_BY_HAND: CycleFields = {
  title: "Someone has tried the change",
  when: "What the project does changes, and not only its documentation",
  paths: ALL_BUT_DOCS.join(", "),
  context:
    "A person signs this cycle. Once a command can check the same thing, give it a `Run:` line in place of the boxes.",
  checklist: ["The change does what the pull request says", "What worked before still works"],
};

/** Each has `When:` and `Paths:`, so that it is decided with or without a model. */
export function starterCycles(toolchains: Toolchain[]): { id: string; text: string }[] {
  const cycles = PURPOSES.flatMap(({ purpose, title, when }) => {
    const able = toolchains.filter(({ commands }) => commands[purpose]);
    return able.map(({ name, commands, paths }) => ({
      id: able.length > 1 ? `${name.toLowerCase()}-${purpose}` : purpose,
      text: cycleText({
        title: able.length > 1 ? `${title} (${name})` : title,
        run: [commands[purpose] ?? ""],
        when: toolchains.length > 1 ? `${when} (${name})` : when,
        paths: paths.join(", "),
        context: CONTEXT,
      }),
    }));
  });
  return cycles.length > 0 ? cycles : [{ id: "tried-by-hand", text: cycleText(TRIED_BY_HAND) }];
}

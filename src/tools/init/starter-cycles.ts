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

/** Its paths are no test files, or everyone who adds a test would need a signature. */
const WEAKENED_TESTS: CycleFields = {
  title: "No test was weakened without a reason",
  when: "A test is deleted, skipped or left out, or an assertion, tolerance or coverage limit is removed or loosened. New tests and stricter ones do not count",
  paths: "**/jest.config.*, **/vitest.config.*, **/.mocharc*, **/pytest.ini, **/.coveragerc, **/nextest.toml",
  context:
    "Passing tests prove little if the change made them easier to pass. Only a model can tell that from a diff. If you use none, add your test files to the paths.",
  checklist: [
    "Each test that was deleted or skipped is obsolete, or another test covers the same",
    "Each assertion that was loosened follows a change of behaviour that was asked for",
  ],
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
  if (toolchains.some(({ commands }) => commands.tests))
    cycles.push({ id: "weakened-tests", text: cycleText(WEAKENED_TESTS) });
  return cycles.length > 0 ? cycles : [{ id: "tried-by-hand", text: cycleText(TRIED_BY_HAND) }];
}

// The pure gate, with plain data in place of GitHub.
import { advance } from "../../src/gate/advance.ts";
import { emptyRecord } from "../../src/gate/record/record.ts";
import { factsOf } from "../../src/gate/state/facts.ts";
import { loadRules } from "../../src/rules/load-rules.ts";
import { memoryTree } from "../flow/memory-tree.ts";
import { cycle } from "../world/shop.ts";

export const UNIT = cycle("unit", "Unit tests", "Run: npm test", "When: Code changes");
export const E2E = cycle("e2e", "End-to-end tests", "Check: e2e", "When: Pages change");
export const LOOK = cycle("look", "Visual check", "When: Styles change", "", "- [ ] Readable", "- [ ] Fits a phone");

const ROLES = { admin: "admin", maintainer: "maintain", stranger: "none" };
const actor = (login) => ({ login, bot: login.endsWith("[bot]") });

/**
 * Plays `acts` on one pull request under `files`, with a look after each, and gives the last state and verdict. An act is
 * `[who, comment]`, or changes to the scene: `{ job, check, paths, content, head, draft, outsider, skip, undecided, gates }`.
 */
export async function play(files, ...acts) {
  const rules = await loadRules(memoryTree(files));
  const scene = { paths: ["site/style.css"], content: "1", head: "a", job: "running", skip: [], gates: [] };
  const comments = [];
  let [record, judged, now] = [emptyRecord(), null, Date.UTC(2030, 0, 1)];
  for (const act of Array.isArray(acts[0]) || acts.length === 0 ? [{}, ...acts] : acts) {
    now += 60_000;
    if (Array.isArray(act)) {
      const times = { createdAt: now, changedAt: now };
      comments.push({
        id: String(now),
        place: "conversation",
        author: actor(act[0]),
        body: act[1],
        editor: null,
        ...times,
      });
    } else Object.assign(scene, act);

    const head = scene.head.repeat(40);
    const changed = scene.paths.map((path) => ({ path, before: null, after: { mode: "100644", blob: scene.content } }));
    const facts = {
      ...factsOf({ files: changed, complete: true }, { rules, proposed: scene.proposed ?? null, scripts: [] }),
      key: head,
      head,
      outsider: scene.outsider ?? false,
      gates: scene.gates,
    };
    const pull = {
      number: 1,
      head,
      now,
      comments,
      draft: scene.draft,
      author: actor("author"),
      identity: "gate[bot]",
      target: { branch: "main" },
      labelEvents: [],
      deletions: [],
    };
    const checks = scene.check ? [{ name: "e2e", state: scene.check, url: "https://ci.example/e2e" }] : [];
    const person = (login) => ({ role: ROLES[login] ?? "write", pushed: false, teams: [], hiddenTeams: [] });
    const said = scene.job === "failed" ? { detail: "exit code 1", output: "1 of 12 tests failed" } : {};
    const answers = {
      rejectedElsewhere: () => [],
      runs: (runs) => runs.map((run) => (run.state === "running" ? { ...run, ...said, state: scene.job } : run)),
      approver: person,
      people: (requests) => new Map(requests.map(({ by }) => [by.login, person(by.login)])),
      start: () => (scene.undecided ? null : { run: 1, attempt: 1 }),
      select(cycles) {
        const choose = ({ id }) => {
          const selected = !scene.skip.includes(id);
          return {
            id,
            selected,
            by: "model",
            reason: selected ? "A style sheet changed." : "No code changed.",
            file: "",
          };
        };
        return scene.undecided ? null : { selections: cycles.map(choose), warnings: [] };
      },
    };
    const steps = advance(
      { pull, head: { checks, pulls: [1] }, rules, facts, record },
      { planFailed: scene.planFailed },
    );
    let step = steps.next();
    while (!step.done) step = steps.next(answers[step.value.need](...step.value.args));
    judged = step.value;
    // As when the record is read back, it learns when it was written.
    const { shown, decisions } = judged.state.record;
    record = {
      ...judged.state.record,
      shown: shown.map((one) => ({ ...one, at: one.at ?? now })),
      decisions: decisions.map((one) => (one.shownAt === null ? { ...one, shownAt: now } : one)),
    };
  }
  return judged;
}

import { expect, onTestFinished, test } from "vitest";
import { startGitHub } from "./github.ts";
import { EVENT_KINDS, faultsIn, kindOf } from "./webhooks.ts";

const WORKFLOW = "on: { workflow_dispatch: { inputs: { pr: { type: string } } } }\njobs: {}\n";

function doEverything(github) {
  const repository = github.createRepository({ files: { ".github/workflows/w.yml": WORKFLOW, "a.txt": "a\n" } });
  repository.commit({ "b.txt": "b\n" }, { branch: "release" });
  const pull = repository.open({ "a.txt": "changed\n" });
  repository.open({ "c.txt": "c\n" }, { by: "stranger", fork: true, stackBase: "release" });
  for (const each of [pull, repository.openIssue({ by: "author" })]) {
    each.label("bug");
    each.unlabel("bug");
    each.edit({ title: "Another", body: "Text" });
    each.close();
    each.reopen();
    const comment = each.comment("One");
    comment.edit("Two");
    comment.delete();
  }
  const thread = pull.commentOnFile("a.txt", "One");
  thread.reply("Two").delete();
  thread.edit("Three");
  const review = pull.review("APPROVED", { body: "One" });
  review.edit("Two");
  review.dismiss();
  pull.push({ "a.txt": "again\n" });
  for (const draft of [true, false]) pull.setDraft(draft);
  pull.retarget("release");
  pull.enqueue();
  pull.dequeue();

  const { checks, actions } = repository;
  checks.addStatus(pull.head, { context: "ci", state: "success" });
  checks.deploy(pull.head, "Staging", "success", "https://staging.example/");
  const buttons = [{ label: "Fix", identifier: "fix" }];
  const run = checks.addRun({ name: "ci", head_sha: pull.head, conclusion: "failure", actions: buttons });
  checks.press(run, "Fix");
  checks.rerequest(run);
  checks.rerequestSuite(run);
  const dispatched = actions.dispatch("w.yml", { inputs: { pr: "1" }, by: "admin" });
  actions.addJob(dispatched, { name: "a", conclusion: "success" });
  actions.completeRun(dispatched, "success");
  pull.merge();
}

test("each kind of event that the stand-in sends fits GitHub's description, and an invented field would not", async () => {
  const github = await startGitHub();
  onTestFinished(() => github.stop());
  const events = [];
  github.onEvent((event) => events.push(event));
  doEverything(github);

  expect(new Set(events.map(kindOf))).toEqual(new Set(EVENT_KINDS));
  expect([...new Set(events.flatMap(faultsIn))]).toEqual([]);
  const { name, payload } = events[0];
  expect(faultsIn({ name, payload: { ...payload, pulls: [] } })).toEqual([expect.stringContaining("pulls")]);
});

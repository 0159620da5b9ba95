import { createSign } from "node:crypto";
import { Octokit } from "@octokit/rest";
import { expect, onTestFinished, test } from "vitest";
import { Runner } from "../world/runner/runner.ts";
import { startGitHub } from "./github.ts";
import { handlers } from "./rest/handlers.ts";

const at = { owner: "acme", repo: "shop" };
const silent = { debug() {}, info() {}, warn() {}, error() {} };
const SCOPES = ["actions", "checks", "contents", "issues", "pull_requests", "statuses", "administration", "secrets"];
const WRITE_ALL = Object.fromEntries([...SCOPES, "members"].map((scope) => [scope, "write"]));
const WORKFLOW = "on: { workflow_dispatch: { inputs: { pr: { required: true } } } }\njobs: { a: { steps: [] } }\n";

async function start(options) {
  const github = await startGitHub(options);
  onTestFinished(() => github.stop());
  const files = { "a.txt": "one\ntwo\nthree\nfour\n", "lib/b.txt": "b\n", ".github/workflows/ci.yml": WORKFLOW };
  const repository = github.createRepository({ files, teams: { design: ["reviewer"] } });
  const client = (auth) => new Octokit({ auth, log: silent, baseUrl: `${github.url}/api/v3` });
  const job = (permissions) => client(github.access.workflowToken(repository, permissions));
  return { github, repository, client, job, pull: repository.open({ "a.txt": "one\ntwo\nthree\n4\n" }) };
}

function jwtOf(app) {
  const encode = (part) => Buffer.from(JSON.stringify(part)).toString("base64url");
  const signed = `${encode({ alg: "RS256" })}.${encode({ iss: app.id, exp: Date.now() / 1000 + 60 })}`;
  return `${signed}.${createSign("sha256").update(signed).sign(app.privateKey, "base64url")}`;
}

test("every operation that it serves answers in GitHub's published shape", async () => {
  const { github, repository, client, pull } = await start();
  const app = github.access.createApp({ permissions: WRITE_ALL });
  const installation_id = github.access.install(app, "acme").id;
  const asApp = client(jwtOf(app));
  const { token } = (await asApp.rest.apps.createInstallationAccessToken({ installation_id })).data;
  const octokit = client(token);
  const call = async (route, body) => (await octokit.request(route.replace("~", "/repos/acme/shop"), body)).data;
  repository.settings.protection.main = { required_status_checks: { contexts: ["ci"], checks: [] } };
  repository.settings.rules.main = [{ type: "deletion" }];
  repository.settings.policies.push({ name: "all", enforcement: "active" });
  repository.settings.secrets.KEY = "value";

  const comment = await call("POST ~/issues/1/comments", { body: "Hello" });
  await call(`PATCH ~/issues/comments/${comment.id}`, { body: "Hello again" });
  const file = { path: "a.txt", commit_id: pull.head, subject_type: "file" };
  const thread = await call("POST ~/pulls/1/comments", { body: "Look", ...file });
  await call(`PATCH ~/pulls/comments/${thread.id}`, { body: "Look here" });
  const reply = await call(`POST ~/pulls/1/comments/${thread.id}/replies`, { body: "Seen" });
  await call("POST ~/pulls/1/requested_reviewers", { reviewers: ["reviewer"] });
  await call("POST ~/labels", { name: "bug", color: "ff0000" });
  await call("PATCH ~/labels/bug", { color: "00ff00" });
  await call("POST ~/issues/1/labels", { labels: ["bug"] });
  await call("POST ~/issues", { title: "Loop", labels: ["bug"] });
  await call("PATCH ~/issues/2", { body: "Due" });
  await call(`POST ~/statuses/${pull.head}`, { state: "success" });
  const check = await call("POST ~/check-runs", { name: "gate", head_sha: pull.head });
  await call(`PATCH ~/check-runs/${check.id}`, { conclusion: "success" });
  await call("POST ~/actions/workflows/ci.yml/dispatches", {
    ref: "main",
    inputs: { pr: "1" },
    return_run_details: true,
  });
  const [run] = repository.actions.runs;
  const job = repository.actions.addJob(run, { name: "x".repeat(120), conclusion: "success", log: "the log" });
  const reads = `~ ~/issues ~/issues/1 ~/issues/1/comments ~/labels ~/pulls ~/pulls/1 ~/pulls/1/files ~/pulls/1/commits
    ~/pulls/1/comments ~/commits/${pull.head}/pulls ~/commits/change-1/statuses ~/commits/change-1/check-runs ~/activity
    ~/compare/main...change-1 ~/git/trees/main?recursive=1 ~/git/blobs/${pull.files[0].sha} ~/git/ref/heads/main
    ~/pulls/1/requested_reviewers ~/issues/1/events ~/tarball/main
    ~/actions/workflows ~/actions/workflows/ci.yml ~/actions/workflows/ci.yml/runs ~/actions/runs ~/actions/runs/${run.id}
    ~/actions/runs/${run.id}/attempts/1 ~/actions/runs/${run.id}/attempts/1/jobs ~/actions/policies ~/actions/policies/1
    ~/actions/secrets ~/actions/organization-secrets ~/rules/branches/main ~/branches/main ~/branches/main/protection
    ~/branches/main/protection/required_status_checks ~/collaborators/maintainer/permission /rate_limit
    /orgs/acme/teams/design /orgs/acme/teams/design/memberships/reviewer /installation/repositories`;
  for (const path of reads.split(/\s+/)) await call(`GET ${path}`);
  for (const path of ["/app", "/app/installations", "/repos/acme/shop/installation"]) await asApp.request(path);
  await client(github.access.userToken("reviewer")).request("/user");
  expect((await call(`GET ~/actions/runs/${run.id}/jobs`)).jobs[0].name).toHaveLength(100);
  expect(await call(`GET ~/actions/jobs/${job.id}/logs`)).toContain("the log");
  repository.actions.addArtifact(run, "page.html", Buffer.from("the page"));
  const { artifacts } = await call(`GET ~/actions/runs/${run.id}/artifacts?name=page.html`);
  expect(await call(`GET ~/actions/artifacts/${artifacts[0].id}/zip`)).toBe("the page");
  for (const path of [`issues/comments/${comment.id}`, `pulls/comments/${reply.id}`, "issues/1/labels/bug"]) {
    await call(`DELETE ~/${path}`);
  }
  new Runner(github).receive(run.cause);
  for (const rerun of [
    () => `runs/${run.id}/rerun`,
    () => `runs/${run.id}/rerun-failed-jobs`,
    () => `jobs/${run.jobs.at(-1).id}/rerun`,
  ]) {
    await call(`POST ~/actions/runs/${run.id}/cancel`);
    await call(`POST ~/actions/${rerun()}`);
  }
  for (const verb of ["disable", "enable"]) await call(`PUT ~/actions/workflows/ci.yml/${verb}`);
  const asAdmin = client(github.access.userToken("admin"));
  const rule = { name: "gate", enforcement: "active", rules: [] };
  await asAdmin.request("POST /repos/acme/shop/actions/policies", rule);
  await asAdmin.request("POST /repos/acme/shop/rulesets", { ...rule, conditions: { ref_name: { include: [] } } });

  const served = new Set(github.requests.map(({ operation }) => operation));
  expect(Object.keys(handlers).filter((id) => !served.has(id))).toEqual([]);
  expect(github.violations).toEqual([]);
});

test("its history is real git, through pushes, rebases, merges and forks", async () => {
  const { repository, pull } = await start();
  repository.commit({ "a.txt": "1\ntwo\nthree\nfour\n" });
  pull.push({ "lib/b.txt": null, "lib.d/é\t.txt": "b\n", "run.sh": "#!/bin/sh\n" });
  pull.rebase();
  repository.commit({ "c.txt": "c\n" });
  pull.updateBranch();
  repository.open({ "d.txt": "d\n" }, { by: "stranger", fork: true });

  expect(repository.objects.git("fsck", "--strict", "--no-dangling")).toBe("");
  expect(repository.objects.git("show", "refs/pull/1/head:a.txt", "refs/pull/2/head:d.txt")).toBe(
    "1\ntwo\nthree\n4\nd\n",
  );
  expect(pull.files).toMatchObject([
    { filename: "a.txt", status: "modified", additions: 1, deletions: 1 },
    { filename: "lib.d/é\t.txt", status: "renamed", previous_filename: "lib/b.txt", patch: undefined },
    { filename: "run.sh", status: "added", patch: "@@ -0,0 +1 @@\n+#!/bin/sh" },
  ]);
  expect(repository.activity).toContainEqual(expect.objectContaining({ type: "force_push", by: "author" }));
});

test("it pages, and keeps GitHub's limits and permissions", async () => {
  const { github, repository, client, job, pull } = await start();
  const octokit = job({ "pull-requests": "write", statuses: "write" });
  for (let count = 0; count < 130; count++) pull.comment(`Comment ${count}`);
  const comments = await octokit.paginate(octokit.rest.issues.listComments, { ...at, issue_number: 1, per_page: 500 });
  expect([comments.length, github.requests.length]).toEqual([130, 2]);

  const statusOf = (request) => request.then(({ status }) => status).catch(({ status }) => status);
  const say = (who, body) => statusOf(who.rest.issues.createComment({ ...at, issue_number: 1, body }));
  const status = { ...at, sha: pull.head, state: "success" };
  expect(await say(octokit, "x".repeat(65_536))).toBe(201);
  expect(await say(octokit, "x".repeat(65_537))).toBe(422);
  expect(await say(job({ "pull-requests": "read" }), "x")).toBe(403);
  expect(await say(client(github.access.userToken("stranger")), "x")).toBe(404);
  expect(await say(client("no-such-token"), "x")).toBe(401);
  expect(await statusOf(octokit.rest.repos.createCommitStatus({ ...status, description: "x".repeat(141) }))).toBe(422);
  expect(await statusOf(octokit.rest.git.getTree({ ...at, tree_sha: repository.tip() }))).toBe(403);
  expect(github.violations).toEqual([]);
});

test("a fault strikes the chosen write, before or after it takes effect", async () => {
  const { github, job, pull } = await start();
  const octokit = job({ "pull-requests": "write" });
  github.faults.add({ on: "write", nth: 2, answer: "rate-limit" });
  github.faults.add({ on: "write", nth: 3, answer: 502, after: true });
  for (const body of "abcd") await octokit.rest.issues.createComment({ ...at, issue_number: 1, body }).catch(() => {});
  expect(github.writes.map(({ status }) => status)).toEqual([201, 403, 502, 201]);
  expect(pull.comments.map(({ body }) => body)).toEqual(["a", "c", "d"]);
});

test("an hourly limit, once set, lasts until the stand-in's hour is over", async () => {
  const { github, job } = await start();
  const octokit = job({});
  github.limits.hourly = 1;
  await Promise.all([octokit.rest.repos.get(at), octokit.graphql("{ viewer { login } }")]);
  await expect(octokit.rest.repos.get(at)).rejects.toMatchObject({ status: 403 });
  await expect(octokit.graphql("{ viewer { login } }")).rejects.toMatchObject({ errors: [{ type: "RATE_LIMITED" }] });

  github.advance(3_600_000);
  expect((await octokit.rest.repos.get(at)).headers.date).toBe(new Date(github.now).toUTCString());
});

test("GraphQL shows who edited a comment, and names a bot as GitHub does", async () => {
  const { job, pull } = await start();
  pull.comment("- [ ] Look", "github-actions[bot]").tick("Look", "reviewer");
  const query = `{ viewer { login } repository(owner: "acme", name: "shop") { pullRequest(number: 1) {
    comments(last: 1) { nodes { body viewerDidAuthor author { login } editor { login } } } } } }`;
  const { viewer, repository } = await job({ "pull-requests": "read" }).graphql(query);
  expect(viewer.login).toBe("github-actions[bot]");
  expect(repository.pullRequest.comments.nodes).toEqual([
    { body: "- [x] Look", viewerDidAuthor: true, author: { login: "github-actions" }, editor: { login: "reviewer" } },
  ]);
});

const inShop = (fields) => ["POST /graphql", { query: `{ repository(owner: "acme", name: "shop") { ${fields} } }` }];
const threads = "reviewThreads(first: 100) { nodes { comments(first: 100) { nodes { id } } } }";

test.each([
  ["a body outside the schema", ["POST /repos/acme/shop/statuses/main", { state: "green" }], "allowed values"],
  ["a mistyped field", ["POST /repos/acme/shop/issues/1/comments", { body: "x", text: "x" }], 'no "text"'],
  ["an operation that is not served", ["GET /repos/acme/shop/tags"], "no such operation"],
  ["a filter that is not modelled", ["GET /repos/acme/shop/issues?milestone=1"], "not modelled"],
  ["a field that GitHub lacks", inShop("colour"), "Cannot query field"],
  ["a field that is not modelled", inShop("stargazerCount"), "not modelled"],
  ["a page of more than 100", inShop("issues(first: 101) { nodes { id } }"), "at most 100"],
  ["a connection with no page size", inShop("issues { nodes { id } }"), "first and last"],
  ["too many nodes", inShop(`pullRequests(first: 100) { nodes { ${threads} } }`), "the limit is 500000"],
])("it objects to %s", async (_, request, objection) => {
  const { github, client } = await start();
  const octokit = client(github.access.userToken("admin"));
  const [route, parameters] = request;
  const sent = route.endsWith("/graphql") ? octokit.graphql(parameters.query) : octokit.request(route, parameters);
  await expect(sent).rejects.toThrow(objection);
  expect(github.violations).toHaveLength(1);
});

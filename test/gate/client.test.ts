import nock from "nock";
import { expect, onTestFinished, test } from "vitest";
import { apiUrlOf, connect } from "../../src/github/api/client.ts";
import { githubHost } from "../../src/github/github-host.ts";

async function hostOnNock(mostWaitMs = 0) {
  nock.disableNetConnect();
  onTestFinished(() => {
    nock.cleanAll();
    nock.enableNetConnect();
  });
  const url = "http://127.0.0.1:9";
  return {
    api: nock(url),
    host: githubHost(await connect("acme/shop", "token", url, mostWaitMs), { publishes: "status" }),
  };
}

const PERMISSION = "/repos/acme/shop/collaborators/reviewer/permission";

test("a read is tried again after a 502, with the API's version pinned", async () => {
  const { api, host } = await hostOnNock();
  api.get(PERMISSION).reply(502);
  api
    .get(PERMISSION)
    .matchHeader("x-github-api-version", "2022-11-28")
    .reply(200, { permission: "write", role_name: "maintain" });
  expect(await host.readRole("reviewer")).toBe("maintain");
});

test("a comment whose reply was lost is not posted twice", async () => {
  const { api, host } = await hostOnNock();
  api.post("/repos/acme/shop/issues/1/comments").twice().reply(502);
  await expect(host.apply(1, { kind: "post", body: "Hello" })).rejects.toThrow("502");
  expect(api.isDone()).toBe(false);
});

test("a short rate limit is sat out, and a long one is no answer about a team", async () => {
  const { api, host } = await hostOnNock(1000);
  api.get(PERMISSION).reply(403, { message: "You have exceeded a secondary rate limit" }, { "retry-after": "0" });
  api.get(PERMISSION).reply(200, { permission: "read", role_name: "triage" });
  expect(await host.readRole("reviewer")).toBe("none");

  api
    .get("/orgs/acme/teams/design/memberships/reviewer")
    .reply(403, { message: "API rate limit exceeded" }, { "retry-after": "600" });
  await expect(host.isMember("acme/design", "reviewer")).rejects.toThrow("Try again in 10 min");
});

test("part of a GraphQL answer is no answer, so unreadable rules are never no rules", async () => {
  const { api, host } = await hostOnNock();
  api.post("/graphql").reply(200, { data: { repository: {} }, errors: [{ message: "Blob is unreadable" }] });
  await expect(host.readRules("a".repeat(40))).rejects.toThrow("Blob is unreadable");
  api.post("/graphql").reply(200, (_, { query }) => ({
    data: { repository: Object.fromEntries(query.match(/\bf\d+/g).map((name) => [name, null])) },
  }));
  await expect(host.readRules("b".repeat(40))).rejects.toThrow("does not show commit");
});

test("a private App that our token may not see hides nothing else of a commit's checks", async () => {
  const { api, host } = await hostOnNock();
  const page = (...nodes) => ({ nodes, pageInfo: { hasNextPage: false } });
  const run = { databaseId: 1, name: "e2e", conclusion: "FAILURE", checkSuite: { id: "1", app: null } };
  api.post("/graphql").reply(200, {
    data: { repository: { f0: { statusCheckRollup: { contexts: page(run) } }, f1: page(), f2: null } },
    errors: [{ type: "FORBIDDEN", message: "Resource not accessible", path: ["repository", "checkSuite", "app"] }],
  });
  expect((await host.readHead("a".repeat(40))).checks).toMatchObject([{ state: "failure", creator: null }]);
});

test.each([404, 200])("a comparison whose second page is a bare %i is asked for its first", async (status) => {
  const { api, host } = await hostOnNock();
  const page = (page) => api.get("/repos/acme/shop/compare/a...b").query({ per_page: 1, page });
  page(2).reply(status, {});
  page(1).reply(200, { merge_base_commit: { sha: "c" } });
  expect(await host.readMergeBase("a", "b")).toBe("c");
});

test.for([
  ["github.com", "https://api.github.com"],
  ["acme.ghe.com", "https://api.acme.ghe.com"],
  ["git.example.com", "https://git.example.com/api/v3"],
])("the API of %s is at %s", ([host, url]) => {
  expect(apiUrlOf(host)).toBe(url);
});

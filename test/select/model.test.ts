import { once } from "node:events";
import { readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { selectCycles } from "../../src/select/select-cycles.ts";
import { tryModel } from "../../src/select/try-model.ts";
import { MODEL_KEY } from "../stand-in/model.ts";
import { scratch } from "../support/warm-repo.ts";
import { cycleOf, lines, login, requestFor, useModel } from "./support.ts";

const SMALL = { "a.js": ["1\n", "2\n"] };
const source = (count) => ({ "a.js": [null, lines(count, (line) => `const value_${line} = work(${line});`)] });
const pay = await cycleOf("pay", "When: Payment changes");
const decide = (env, contents = SMALL, rest = {}) => selectCycles(requestFor(contents, { env, ...rest }));
const fellBack = (reason) => [{ selected: true, by: "fallback", reason: expect.stringContaining(reason) }];
const SKIPPED = [{ selected: false, by: "model" }];

describe("an endpoint", () => {
  test("gets one portable request for all cycles, and its reasons are shown", async () => {
    const said = {
      login: { decision: "run", file: "a.js", reason: "It\nsigns in." },
      pay: { decision: "unsure", file: "made-up.js", reason: "Maybe." },
      docs: { decision: "skip", reason: "No docs." },
    };
    const model = await useModel((id) => said[id]);
    const cycles = [login, await cycleOf("always", "When: always"), pay, await cycleOf("docs", "When: Docs change")];
    const { selections, usage } = await decide({ ...model.env, VERIFY_CYCLES_MODEL: "" }, SMALL, { cycles });

    expect(selections).toMatchObject([
      { id: "login", selected: true, by: "model", reason: "It signs in.", file: "a.js" },
      { id: "always", by: "always" },
      { id: "pay", selected: true, by: "model", reason: "Unsure: Maybe.", file: "" },
      { id: "docs", selected: false, by: "model", reason: "No docs." },
    ]);
    const [{ body, prompt }] = model.requests;
    expect(Object.keys(body)).toEqual(["model", "messages", "response_format"]);
    expect(body.model).toBe("gpt-6-luna");
    expect(usage).toMatchObject({ requests: 1, inputTokens: model.countTokens(prompt) });
  });

  test.each([
    [401, "401", "OPENAI_API_KEY"],
    [404, "404", "VERIFY_CYCLES_MODEL"],
    [429, "429", "quota"],
    [500, "500", "Try again"],
    ["hang", "timed out", "VERIFY_CYCLES_MODEL_TIMEOUT"],
    ["prose", "invalid", "capable"],
    ["empty-list", "left a cycle out", "capable"],
    ["unknown-id", "unknown cycle", "capable"],
    ["cut-off", "cut off", "longer answers"],
    ["refusal", "refused", "another model"],
  ])("that fails with %s selects, and says why", async (fault, reason, remedy) => {
    const model = await useModel(() => "skip");
    model.fault = fault;
    const result = await decide({ ...model.env, VERIFY_CYCLES_MODEL_TIMEOUT: fault === "hang" ? "0.2" : "" });
    expect(result).toMatchObject({ selections: fellBack(reason), warnings: [expect.stringContaining(remedy)] });
    expect(JSON.stringify(result)).not.toContain(MODEL_KEY);
  });

  const completion = (content) => JSON.stringify({ choices: [{ message: { content } }] });
  test.each([
    ["names no content type", 200, {}, completion('{"cycles":[{"id":"login","decision":"skip"}]}'), SKIPPED],
    ["is a web page", 200, { "content-type": "text/html" }, "<html>", fellBack("chat completion")],
    ["asks for a wait past the time limit", 429, { "retry-after": "59" }, "{}", fellBack("429")],
  ])("whose reply %s", async (_, status, headers, body, selections) => {
    const server = createServer((_request, response) => response.writeHead(status, headers).end(body));
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void server.close());
    const env = { OPENAI_BASE_URL: `http://127.0.0.1:${server.address().port}/v1`, OPENAI_API_KEY: "none" };
    expect(await decide({ ...env, VERIFY_CYCLES_MODEL_TIMEOUT: "20" })).toMatchObject({ selections });
  });

  test.each([200, 401])("endless-model-reply: with status %i it is cut off, and selects", async (status) => {
    const hungUp = Promise.withResolvers();
    const server = createServer((_request, response) => {
      const more = () => response.write(" ".repeat(2 ** 20));
      response.writeHead(status).on("drain", more).on("close", hungUp.resolve);
      more();
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void server.close());
    const env = { OPENAI_BASE_URL: `http://127.0.0.1:${server.address().port}/v1`, OPENAI_API_KEY: "none" };
    expect((await decide(env)).selections).toMatchObject(fellBack("cut off at 1 MB"));
    await hungUp.promise;
  });

  test("that takes no schema is asked again without one", async () => {
    const model = await useModel(() => "skip");
    model.fault = "no-schema";
    expect((await decide(model.env)).selections).toMatchObject(SKIPPED);
    expect(model.requests.map(({ body }) => "response_format" in body)).toEqual([true, false]);
  });

  test.each([
    ["OPENAI_BASE_URL", "not an address"],
    ["VERIFY_CYCLES_MODEL_TIMEOUT", "soon"],
    ["VERIFY_CYCLES_MODEL_MAX_REQUESTS", "0"],
    ["VERIFY_CYCLES_MODEL_REQUEST_CHARS", "10"],
  ])("is not asked when %s is %j", async (name, value) => {
    const model = await useModel(() => "skip");
    expect((await decide({ ...model.env, [name]: value })).selections).toMatchObject(fellBack(name));
    expect(model.requests).toEqual([]);
  });

  test("is tried with a made-up change", async () => {
    const model = await useModel();
    expect(await tryModel(model.env)).toEqual({ ok: true, message: expect.stringContaining("gpt-6-luna answered") });
    model.fault = 401;
    expect(await tryModel(model.env)).toEqual({ ok: false, message: expect.stringContaining("Check OPENAI_API_KEY") });
    expect((await tryModel({})).ok).toBe(false);
  });
});

describe("over several requests", () => {
  test("one run selects, and one failure selects the rest", async () => {
    const model = await useModel((id, prompt) => (id === "login" && prompt.includes("value_2999 ") ? "run" : "skip"));
    const ask = async () => (await decide(model.env, source(3000), { cycles: [login, pay] })).selections;
    expect(await ask()).toMatchObject([{ selected: true, by: "model" }, ...SKIPPED]);
    model.fault = (prompt) => (prompt.includes("value_0 ") ? 403 : null);
    expect(await ask()).toMatchObject([{ selected: true, by: "model" }, ...fellBack("403")]);
  });

  test("reading stops at the limit, and takes at most 100 blobs at a time", async () => {
    const model = await useModel();
    const file = (number) => [`${number}.js`, [`${number}`, lines(200, (line) => `call(${number}, ${line});`)]];
    const request = requestFor(Object.fromEntries(Array.from({ length: 1000 }, (_, n) => file(n))), { env: model.env });
    expect((await selectCycles(request)).selections).toMatchObject(fellBack("too large"));
    expect(request.change.reads.map((ids) => ids.length)).toEqual([100, 100]);
    expect(model.requests).toEqual([]);
  });

  test.each([
    ["is left out", async () => new Map(), "a.js is too large, or could not be read"],
    ["cannot be fetched", () => Promise.reject(new Error("Bad gateway")), "Bad gateway"],
  ])("a blob that %s is doubt", async (_, readBlobs, reason) => {
    const request = requestFor(SMALL, { env: (await useModel(() => "skip")).env });
    request.change.readBlobs = readBlobs;
    expect((await selectCycles(request)).selections).toMatchObject(fellBack(reason));
  });
});

describe("a server that cuts the prompt", () => {
  const cuts = {
    head: (prompt) => prompt.slice(-9000),
    tail: (prompt) => prompt.slice(0, 9000),
    middle: (prompt) => prompt.slice(0, 4500) + prompt.slice(-4500),
  };
  const signs = { "check codes": { countTokens: () => 0 }, "token count": { repeatsCodes: false } };

  test.each(Object.keys(cuts).flatMap((cut) => Object.keys(signs).map((sign) => [cut, sign])))(
    "at its %s is found by the %s alone",
    async (cut, sign) => {
      const model = Object.assign(await useModel(() => "skip"), { cut: cuts[cut] }, signs[sign]);
      expect((await decide(model.env, source(1200))).selections).toMatchObject(
        fellBack("did not see the whole prompt"),
      );
    },
  );

  test("by a little is found by a count that stops at a context size, unless all the codes came back", async () => {
    const model = Object.assign(await useModel(() => "skip"), { countTokens: () => 8192 });
    expect((await decide(model.env, source(1000))).selections).toMatchObject(SKIPPED);
    model.repeatsCodes = false;
    expect((await decide(model.env, source(1000))).selections).toMatchObject(fellBack("did not see"));
  });

  test.each([undefined, 0, 1, 100, 12_000])("is not suspected for no codes and a count of %s", async (tokens) => {
    const model = Object.assign(await useModel(() => "skip"), { repeatsCodes: false, countTokens: () => tokens });
    expect((await decide(model.env, source(1200))).selections).toMatchObject(SKIPPED);
  });
});

describe("a model command", () => {
  const answer = (decision, id = "login") => JSON.stringify({ cycles: [{ id, file: "", reason: 'a "}"', decision }] });
  const printing = (text) => `cat <<'END'\n${text}\nEND`;

  test.each([
    ["alone", answer("skip"), SKIPPED],
    ["in prose and a fence", `Sure {"a": 1} and {b}:\n\`\`\`json\n${answer("Skip")}\n\`\`\`\nDone.`, SKIPPED],
    ["after its thoughts", `<think>{"cycles": [</think>${answer("skip")}`, SKIPPED],
    ["beside a quoted skip", `${answer("run")} The diff says ${answer("skip")}`, [{ selected: true, by: "model" }]],
    ["broken off after a quoted skip", `${answer("skip")} ${answer("run").slice(0, -2)}`, fellBack("invalid")],
    ["with another decision", answer("approve"), fellBack("invalid")],
  ])("may answer %s", async (_, text, expected) => {
    expect((await decide({ VERIFY_CYCLES_MODEL_COMMAND: printing(text) })).selections).toMatchObject(expected);
  });

  test.each([
    [`${printing(answer("skip"))}\necho "Bad key $OPENAI_API_KEY" >&2; exit 3`, "exit code 3", ""],
    ["echo $VERIFY_CYCLES_SELECTING $OPENAI_API_KEY; exit 1", ": 1 [key]", ""],
    ["sleep 60", "timed out", "0.2"],
  ])("that runs %j selects", async (command, reason, timeout) => {
    const env = {
      VERIFY_CYCLES_MODEL_COMMAND: command,
      VERIFY_CYCLES_MODEL_TIMEOUT: timeout,
      OPENAI_API_KEY: MODEL_KEY,
    };
    expect((await decide(env)).selections).toMatchObject(fellBack(reason));
  });

  test.each([
    ["yes", "cut off at 1 MB"],
    [`node -p '"{\\"a\\":".repeat(190000)'`, "invalid"],
  ])("endless-model-reply: %s selects", async (command, reason) => {
    expect((await decide({ VERIFY_CYCLES_MODEL_COMMAND: command })).selections).toMatchObject(fellBack(reason));
  });
});

test("kept answers hold for one text of a cycle and one send setting, and damage costs only a request", async () => {
  const model = await useModel(() => "skip");
  const keepIn = scratch();
  const ask = (rest) => decide(model.env, SMALL, { keepIn, cycles: [login, pay], ...rest });

  const first = await ask();
  expect(await ask()).toMatchObject({ selections: first.selections, usage: { requests: 0 } });
  await ask({ cycles: [login, await cycleOf("pay", "When: Prices change")] });
  await ask({ send: "paths" });
  const folder = join(keepIn, ".verify-cycles/answers");
  for (const name of readdirSync(folder)) writeFileSync(join(folder, name), "{");
  await ask();

  expect(model.requests.map(({ ids }) => ids.join())).toEqual(["login,pay", "pay", "login,pay", "login,pay"]);
});

test("answers are not written through a link in the state folder's place", async () => {
  const model = await useModel(() => "skip");
  const [keepIn, elsewhere] = [scratch(), scratch()];
  symlinkSync(elsewhere, join(keepIn, ".verify-cycles"));
  expect((await decide(model.env, SMALL, { keepIn })).selections).toMatchObject([{ by: "model" }]);
  expect(readdirSync(elsewhere)).toEqual([]);
});

test("an address without a key is not asked, and the warning says what to set", async () => {
  const model = await useModel(() => "skip");
  const { selections, warnings } = await decide({ ...model.env, OPENAI_API_KEY: "" });
  expect(selections).toMatchObject([{ selected: true, by: "fallback" }]);
  expect(warnings).toEqual([expect.stringMatching(/but OPENAI_API_KEY is not.*any word/)]);
  expect(model.requests).toEqual([]);
});

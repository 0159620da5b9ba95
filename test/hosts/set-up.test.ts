import { expect, test } from "vitest";
import { cycle } from "../agents/payloads.ts";
import { repoWith } from "./real-host.ts";

const APP = { "app.txt": "good\n", ...cycle("unit", "grep good app.txt") };

test.each(["claude", "codex", "gemini"])("doctor sees that %s trusts the hooks and has fired them", async (host) => {
  const repo = await repoWith(host, APP);
  await repo.ask("What is in the app?", ["A line of text."]);
  const { findings } = (await repo.cli(["doctor", "--json"], { env: { HOME: repo.home } })).json();
  const [first] = findings.filter(({ topic }) => topic === "hooks");
  expect(first).toMatchObject({ status: "ok", message: expect.stringMatching(/trusted.*Last fired: start .*, stop /) });
});

test.each([
  ["claude", "verify", "Propose cycles"],
  ["claude", "review", "You review a change and edit nothing"],
  ["gemini", "verify", "Propose cycles"],
  ["gemini", "review", "You review a change and edit nothing"],
])("under %s, /%s gives the model our prompt and the user's words", async (host, name, ours) => {
  const repo = await repoWith(host, APP, ["--instructions"]);
  const { heard } = await repo.ask("mind the cart", ["Done."], { typed: `/${name} mind the cart` });
  expect(heard).toContain(ours);
});

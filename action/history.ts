// Git in a `run` job, whose checkout is shallow and holds no credential.

import { getInput, setSecret } from "@actions/core";
import { gitFailed, OUR_IDENTITY, tryGit } from "../src/change/git.ts";
import { variable } from "./context.ts";

const SETTINGS = [
  "safe.directory=*",
  "core.hooksPath=/dev/null",
  "gc.auto=0",
  "maintenance.auto=false",
  // Before git 2.26 it is not the default, and a commit at the tip of no branch may be refused.
  "protocol.version=2",
];
/** How many more commits of each side to fetch at each try. The last is git's number for all of them. */
const DEPTHS = [20, 500, 2 ** 31 - 1];

/** The token reaches git, its submodules and LFS through this one process's environment, and is written nowhere. */
function credentials(): string[] {
  const server = new URL(variable("GITHUB_SERVER_URL"));
  const secret = Buffer.from(`x-access-token:${getInput("token")}`).toString("base64");
  setSecret(secret);
  const header = `http.${server.origin}/.extraheader`;
  // The empty value drops a header that the checkout has kept, since GitHub refuses two.
  return [
    `${header}=`,
    `${header}=AUTHORIZATION: basic ${secret}`,
    `url.${server.origin}/.insteadOf=git@${server.hostname}:`,
  ];
}

interface Options {
  /** It may have to download something. */
  online?: boolean;
  env?: Record<string, string>;
  input?: Uint8Array;
}

export async function tryInCheckout(args: string[], { online, env, input }: Options = {}) {
  const settings = [...SETTINGS, ...(online ? credentials() : [])].map((setting) => `'${setting}'`).join(" ");
  const all = { ...OUR_IDENTITY, GIT_TERMINAL_PROMPT: "0", GIT_CONFIG_PARAMETERS: settings, ...env };
  const { ok, stdout, stderr } = await tryGit(variable("GITHUB_WORKSPACE"), args, { env: all, input });
  return { ok, stdout: stdout.toString().replace(/\n$/, ""), bytes: stdout, stderr };
}

export async function inCheckout(args: string[], options?: Options): Promise<string> {
  const { ok, stdout, stderr } = await tryInCheckout(args, options);
  if (!ok) throw gitFailed(stderr);
  return stdout;
}

/** Null if the workspace is no repository. */
export async function checkedOut(): Promise<string | null> {
  const asked = await tryInCheckout(["rev-parse", "HEAD"]).catch(() => null);
  return asked?.ok ? asked.stdout : null;
}

/** A shallow history can show a wrong merge base. One is right if it is alone, and neither side is cut short above it. */
async function look(base: string, head: string) {
  const found = await tryInCheckout(["merge-base", "--all", base, head]);
  const [mergeBase = "", other] = found.stdout.split("\n");
  if (!found.ok || other) return { mergeBase, sure: false };
  return { mergeBase, sure: (await inCheckout(["rev-list", "--max-parents=0", `${base}...${head}`, "--"])) === "" };
}

/** Fetches `base`, and as much history as it takes to merge it with `head`. Null if the two share none. */
export async function fetchMergeBase(base: string, head: string): Promise<string | null> {
  let seen = await look(base, head);
  for (const more of DEPTHS) {
    if (seen.sure) break;
    const [shallow, count] = await Promise.all([
      inCheckout(["rev-parse", "--is-shallow-repository"]),
      inCheckout(["rev-list", "--count", head, "--"]),
    ]);
    // A depth would cut short a history that the workflow has asked for.
    const wanted = shallow === "true" ? [`--depth=${Math.min(Number(count) + more, 2 ** 31 - 1)}`, base, head] : [base];
    const args = ["fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "origin", ...wanted];
    await inCheckout(args, { online: true }).catch(() => inCheckout(args, { online: true }));
    seen = await look(base, head);
    if (shallow !== "true") break;
  }
  return seen.mergeBase || null;
}

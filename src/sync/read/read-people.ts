import { isDeepStrictEqual } from "node:util";
import type { Request } from "../../gate/commands/requests.ts";
import { type Person, type Pull, sameLogin } from "../../gate/pull/pull.ts";
import type { Rules } from "../../rules/load-rules.ts";
import { teamsIn } from "../../rules/load-rules.ts";
import { unless } from "../host/errors.ts";
import type { Host, Push } from "../host/host.ts";

/** Merging the base in, or rebasing on it, alters the change only in files that the base itself changed. */
async function isOwnWork({ before, after }: Push, host: Host, pull: Pull): Promise<boolean> {
  if (before === null) return true;
  const read = async (head: string) => {
    const mergeBase = await host.readMergeBase(pull.base, head);
    return { mergeBase, files: (await host.readChange(mergeBase, head)).files };
  };
  // GitHub may no longer have a commit that was pushed over, or it may share no history with the base.
  const ends = await unless([404, 422], Promise.all([read(before), read(after)]));
  if (!ends) return true;
  const [was, is] = ends;
  const earlier = new Map(was.files.map((file) => [file.path, file]));
  const alters = is.files.some((file) => {
    const old = earlier.get(file.path);
    return !old || (isDeepStrictEqual(old.before, file.before) && !isDeepStrictEqual(old.after, file.after));
  });
  if (alters) return true;

  // A file leaves the change when the base catches up with it, or when somebody takes it out.
  const remaining = new Set(is.files.map(({ path }) => path));
  for (const { path } of was.files.filter(({ path }) => !remaining.has(path))) {
    const [old, now] = await Promise.all([was, is].map(({ mergeBase }) => host.tree(mergeBase).read(path)));
    if (isDeepStrictEqual(old, now)) return true;
  }
  return false;
}

async function hasPushed(login: string, host: Host, pull: Pull): Promise<boolean> {
  const [pushes, commits] = await Promise.all([host.readPushes(pull), host.readCommits(pull.number)]);
  const isThem = (other: string | null) => other !== null && sameLogin(other, login);
  // A commit's names are its writer's claim, so they only ever add to who is excluded. An agent names who asked it.
  const named = commits.some(({ merge, byAgent, authors, committer }) => {
    if (merge) return false;
    if (byAgent) return authors.some(isThem);
    return pushes === null && [authors[0] ?? null, committer].some(isThem);
  });
  if (named) return true;
  for (const push of (pushes ?? []).filter(({ actor }) => isThem(actor))) {
    if (await isOwnWork(push, host, pull)) return true;
  }
  return false;
}

/** On a loop cycle's issue there is no pull request. */
type Where = { rules: Rules; pull?: Pull };

export async function readPerson(login: string, signs: boolean, host: Host, { pull, rules }: Where): Promise<Person> {
  const person: Person = { role: await host.readRole(login), pushed: false, teams: [], hiddenTeams: [] };
  if (!signs || person.role === "none") return person;
  for (const team of teamsIn(rules)) {
    const member = await host.isMember(team, login);
    if (member) person.teams.push(team);
    if (member === null) person.hiddenTeams.push(team);
  }
  if (!pull) return person;
  return { ...person, pushed: sameLogin(login, pull.author.login) || (await hasPushed(login, host, pull)) };
}

/** Only the authors of new commands are looked up, and only as far as those commands need. */
export async function readPeople(requests: Request[], host: Host, where: Where): Promise<Map<string, Person>> {
  const people = new Map<string, Person>();
  for (const { by } of requests) {
    if (by.bot || people.has(by.login)) continue;
    const signs = requests.some(
      (other) => other.by.login === by.login && (other.kind === "approve" || other.kind === "waive"),
    );
    people.set(by.login, await readPerson(by.login, signs, host, where));
  }
  return people;
}

import { isDeepStrictEqual as same } from "node:util";
import type { ChangedFile } from "../../change/change.ts";
import type { Request } from "../../gate/commands/requests.ts";
import { type Person, type Pull, sameLogin } from "../../gate/pull/pull.ts";
import type { Facts } from "../../gate/record/record.ts";
import { ownersIn } from "../../gate/state/owned.ts";
import { type Rules, teamsIn } from "../../rules/load-rules.ts";
import { unless } from "../host/errors.ts";
import type { Host, Push } from "../host/host.ts";

async function changeAt(head: string, host: Host, pull: Pull) {
  const mergeBase = await host.readMergeBase(pull.base, head);
  const { files } = await host.readChange(mergeBase, head);
  return { mergeBase, files: new Map(files.map((file) => [file.path, file])) };
}

/** Whether a push or a commit did something to the change that is still in it. Merging the base in, or rebasing, does not. */
async function isInChange({ before, after }: Omit<Push, "actor">, host: Host, pull: Pull): Promise<boolean> {
  // GitHub may no longer have a commit that was pushed over, or it may share no history with the base.
  const heads = [before ?? pull.base, after, pull.head];
  const [was, is, now] = (await unless([404, 422], Promise.all(heads.map((head) => changeAt(head, host, pull))))) ?? [];
  if (!was || !is || !now) return true;

  const stays = (file: ChangedFile) =>
    (now.files.has(file.path) && !same(now.files.get(file.path)?.after, was.files.get(file.path)?.after)) ||
    [...now.files.values()].some(({ after }) => after && after.blob === file.after?.blob);
  for (const file of is.files.values()) {
    const old = was.files.get(file.path);
    const isAltered = !old || (same(old.before, file.before) && !same(old.after, file.after));
    if (isAltered && stays(file)) return true;
  }
  // A file leaves the change when the base catches up with it, or when somebody takes it out.
  for (const path of [...was.files.keys()].filter((path) => !is.files.has(path) && !now.files.has(path))) {
    const [old, later] = await Promise.all([was, is].map(({ mergeBase }) => host.tree(mergeBase).read(path)));
    if (same(old, later)) return true;
  }
  return false;
}

async function hasWorkIn(login: string, host: Host, pull: Pull): Promise<boolean> {
  const [pushes, commits] = await Promise.all([host.readPushes(pull), host.readCommits(pull.number)]);
  const isThem = (other: string | null) => other !== null && sameLogin(other, login);
  // A commit's names are its writer's claim, so they only ever add to who is barred. They are how work from another
  // branch is known, and an agent names who asked it. A rebase makes someone a committer, so that is a last resort.
  const named = commits
    .filter(
      ({ parents, authors, committer }) => parents.length < 2 && [...authors, pushes ? null : committer].some(isThem),
    )
    .map(({ commit, parents }) => ({ before: parents[0] ?? null, after: commit }));
  for (const step of [...(pushes ?? []).filter(({ actor }) => isThem(actor)), ...named]) {
    if (await isInChange(step, host, pull)) return true;
  }
  return false;
}

/** On a loop cycle's issue there is no pull request. */
type Where = { rules: Rules; pull?: Pull; facts?: Facts };

/** `signs` asks for all that bears on a signature, and not for the role alone. */
export async function readPerson(
  login: string,
  signs: boolean,
  host: Host,
  { pull, rules, facts }: Where,
): Promise<Person> {
  const person: Person = { role: await host.readRole(login), pushed: false, teams: [], hiddenTeams: [] };
  if (!signs || person.role === "none") return person;
  for (const team of teamsIn(rules, ownersIn(facts))) {
    const member = await host.isMember(team, login);
    if (member) person.teams.push(team);
    if (member === null) person.hiddenTeams.push(team);
  }
  if (!pull) return person;
  return { ...person, pushed: sameLogin(login, pull.author.login) || (await hasWorkIn(login, host, pull)) };
}

/** Only the authors of new commands are looked up, and only as far as those commands need. */
export async function readPeople(requests: Request[], host: Host, where: Where): Promise<Map<string, Person>> {
  const people = new Map<string, Person>();
  const signatures = requests.filter(({ kind }) => kind === "approve" || kind === "waive");
  for (const { by } of requests) {
    if (by.bot || people.has(by.login)) continue;
    const signs = signatures.some((other) => other.by.login === by.login);
    people.set(by.login, await readPerson(by.login, signs, host, where));
  }
  return people;
}

import { join } from "node:path";
import { changeTree, mergeBase } from "../git/history.ts";
import { Objects } from "../git/objects.ts";
import { invalid, limitLength } from "../refusal.ts";
import { pushShape } from "../shapes.ts";
import { Actions } from "./actions.ts";
import { Checks } from "./checks.ts";
import { Issue } from "./issue.ts";
import { MergeQueue } from "./merge-queue.ts";
import { Pull } from "./pull.ts";

const NO_COMMIT = "0".repeat(40);
const PEOPLE = { author: "write", reviewer: "write", maintainer: "maintain", admin: "admin" };

export class Repository {
  branches = new Map();
  /** Pushes, oldest first. */
  activity = [];
  /** Issues and pull requests, by number. */
  issues = new Map();
  labels = new Map();
  checks = new Checks(this);
  actions = new Actions(this);
  mergeQueue = new MergeQueue(this);
  /** What an admin has set up. `rules` and `protection` are by branch; they and `policies` have their REST shapes. */
  settings = { rules: {}, protection: {}, policies: [], secrets: {}, organizationSecrets: {}, variables: {} };

  /** `people` maps logins to read, triage, write, maintain or admin; `teams` maps slugs to logins. */
  constructor(github, { name = "acme/shop", files = {}, people = PEOPLE, teams = {}, parent, ...options }) {
    const { isPrivate = true, defaultBranch = "main" } = options;
    Object.assign(this, { github, id: github.nextId(), fullName: name, parent, isPrivate, defaultBranch });
    [this.owner, this.name] = name.split("/");
    this.people = { ...people };
    for (const login of [...Object.keys(people), ...Object.values(teams).flat()]) github.account(login);
    for (const [slug, members] of Object.entries(teams)) github.teams.set(`${this.owner}/${slug}`, members);
    github.account(this.owner, "Organization");
    this.objects = parent?.objects ?? new Objects(join(github.dir, `${name}.git`), defaultBranch);
    const start = parent?.tip() ?? this.createCommit(undefined, files, { by: "admin", message: "Start" });
    this.#setBranch(defaultBranch, start);
  }

  get url() {
    return `${this.github.url}/${this.fullName}`;
  }

  get pulls() {
    return [...this.issues.values()].filter((issue) => issue instanceof Pull);
  }

  /** The next `reads` GraphQL reads of a pull request show it as it is now, whatever happens meanwhile. */
  lag(reads = 1) {
    const copy = (object, fields) => Object.assign(Object.create(Object.getPrototypeOf(object)), object, fields);
    const pulls = this.pulls.map((pull) => {
      const [comments, reviewComments, reviews] = [pull.comments, pull.reviewComments, pull.reviews].map((list) =>
        list.map((comment) => copy(comment)),
      );
      return copy(pull, { comments, reviewComments, reviews, labels: [...pull.labels], timeline: [...pull.timeline] });
    });
    this.lagging = { reads, pulls };
  }

  readPulls() {
    if (!(this.lagging?.reads > 0)) return this.pulls;
    this.lagging.reads--;
    return this.lagging.pulls;
  }

  roleOf(login) {
    return this.people[this.github.account(login).login] ?? (this.isPrivate ? "none" : "read");
  }

  tip(branch = this.defaultBranch) {
    return this.branches.get(branch);
  }

  /** The object that an id, branch or pull request ref names. */
  resolve(ref) {
    const name = ref.replace(/^(refs\/)?heads\//, "");
    const pull = this.issues.get(Number(ref.match(/^(?:refs\/)?pull\/(\d+)\/head$/)?.[1]));
    return this.objects.get(name === "HEAD" ? this.tip() : (this.tip(name) ?? pull?.head ?? ref));
  }

  read(path, ref = "HEAD") {
    return this.objects.at(this.resolve(ref).oid, path)?.bytes?.toString();
  }

  createCommit(parent, changes, { by, author = by, committer = author, message = "Change", date }) {
    const tree = changeTree(this.objects, parent, changes);
    const parents = parent ? [parent] : [];
    return this.objects.commit({ tree, parents, author, committer, message, date: date ?? this.github.tick() });
  }

  /** Commits `changes` on a branch and pushes it. A new branch starts at the default one. */
  commit(changes, { branch = this.defaultBranch, by = "admin", ...details } = {}) {
    return this.push(branch, this.createCommit(this.tip(branch) ?? this.tip(), changes, { by, ...details }), by);
  }

  push(branch, after, by, type) {
    const before = this.tip(branch) ?? NO_COMMIT;
    const forced = before !== NO_COMMIT && mergeBase(this.objects, before, after) !== before;
    type ??= before === NO_COMMIT ? "branch_creation" : forced ? "force_push" : "push";
    const push = { id: this.github.nextId(), ref: `refs/heads/${branch}`, before, after, by, type };
    this.activity.push({ ...push, at: this.github.tick() });
    this.#setBranch(branch, after);
    this.github.emit("push", this, by, pushShape(this, push));
    for (const pull of (this.parent ?? this).pulls) {
      if (pull.state === "open" && pull.headRepository === this && pull.branch === branch) pull.follow(push);
    }
    return after;
  }

  fork(login) {
    const { isPrivate, defaultBranch } = this;
    const [name, people] = [`${login}/${this.name}`, { [login]: "admin" }];
    const existing = this.github.repository(name);
    return existing ?? this.github.createRepository({ name, people, parent: this, isPrivate, defaultBranch });
  }

  /** Opens a pull request that commits `changes`, or one for the existing commit `head`. */
  open(changes, { by = "author", base = this.defaultBranch, fork = false, head, branch, ...details } = {}) {
    const number = this.issues.size + 1;
    const headRepository = fork ? this.fork(by) : this;
    branch ??= `change-${number}`;
    head ??= this.createCommit(this.tip(base), changes, { by, ...details });
    headRepository.push(branch, head, by);
    return this.#add(new Pull(this, { number, by, base, branch, head, headRepository, ...details }));
  }

  openIssue({ by, labels = [], ...details }) {
    const issue = this.#add(new Issue(this, { number: this.issues.size + 1, by, ...details }));
    for (const name of labels) issue.label(name, by);
    return issue;
  }

  createLabel({ name, color = "ededed", description = "" }) {
    if (this.labels.has(name.toLowerCase())) throw invalid("Label", "name", undefined, "already_exists");
    if (!/^[0-9a-f]{6}$/i.test(color)) throw invalid("Label", "color", undefined, "invalid");
    limitLength("Label", "name", name, 50);
    limitLength("Label", "description", description, 100);
    const label = { id: this.github.nextId(), name, color, description };
    this.labels.set(name.toLowerCase(), label);
    return label;
  }

  #add(issue) {
    this.issues.set(issue.number, issue);
    issue.announce("opened", issue.author);
    return issue;
  }

  #setBranch(branch, oid) {
    this.branches.set(branch, oid);
    if (!this.parent) this.objects.setRef(`refs/heads/${branch}`, oid);
  }
}

import { randomUUID } from "node:crypto";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Access } from "./access.ts";
import { Faults } from "./faults.ts";
import { serve } from "./server.ts";
import { repositoryShape, userShape } from "./shapes.ts";
import { Repository } from "./state/repository.ts";

/** Starts a stand-in for GitHub on a loopback port. People and bots are named by their logins throughout. */
export async function startGitHub(options = {}) {
  const github = new GitHub(options);
  github.server = await serve(github, options.port ?? 0);
  github.url = `http://127.0.0.1:${github.server.address().port}`;
  return github;
}

class GitHub {
  dir = realpathSync(mkdtempSync(join(tmpdir(), "verify-cycles-github-")));
  access = new Access(this);
  faults = new Faults();
  repositories = new Map();
  /** "organisation/slug" to its members' logins. */
  teams = new Map();
  /** `{ method, path, operation, login, body, isWrite, status }` for each request. */
  requests = [];
  /** What broke GitHub's schemas or is not modelled. A test must end with none. */
  violations = [];
  /** GitHub's own figures, which a test may lower. The hourly limit is enforced only once it is set. */
  limits = { files: 3000, comparedFiles: 300, treeEntries: 100_000, blobText: 512_000, hourly: undefined };
  /** What GitHub may or may not do. A test switches one on to show that the gate is safe either way. */
  quirks = {
    refusesQueue: false,
    refusesReactions: false,
    hidesBotEditor: false,
    hidesBotEdits: false,
    bareViewer: false,
    announcesReruns: false,
  };
  /** Whoever runs the workflows, and so acts on a request to `rerun` or `cancel` one. */
  runner;
  #accounts = new Map();
  #listeners = [];
  #lastId = 1000;
  #time;

  constructor({ checkSchemas = true, logRequests = true, isEnterprise = false, now = Date.now() }) {
    Object.assign(this, { checkSchemas, logRequests, isEnterprise });
    this.#time = new Date(now).setMilliseconds(0);
  }

  get now() {
    return new Date(this.#time).toISOString().replace(/\.\d+Z$/, "Z");
  }

  advance(ms) {
    this.#time += ms;
  }

  /** Each mutation takes one second, unless a test sets this to 0 to make several share a timestamp. */
  mutationMs = 1000;

  tick() {
    this.advance(this.mutationMs);
    return this.now;
  }

  nextId() {
    return ++this.#lastId;
  }

  account(login, type = login.endsWith("[bot]") ? "Bot" : "User") {
    const key = login.toLowerCase();
    if (!this.#accounts.has(key)) this.#accounts.set(key, { login, type, id: this.nextId() });
    return this.#accounts.get(key);
  }

  /** From then on GraphQL shows null wherever it would name them. */
  deleteAccount(login) {
    this.account(login).isDeleted = true;
  }

  findAccount(login) {
    return this.#accounts.get(login.toLowerCase());
  }

  createRepository(options = {}) {
    const repository = new Repository(this, options);
    this.repositories.set(repository.fullName.toLowerCase(), repository);
    return repository;
  }

  repository(fullName) {
    return this.repositories.get(fullName.toLowerCase());
  }

  get writes() {
    return this.requests.filter((request) => request.isWrite);
  }

  /** `listener` gets `{ id, name, payload }` for each webhook event. `access.addressedTo` makes it an App's. */
  onEvent(listener) {
    this.#listeners.push(listener);
  }

  emit(name, repository, sender, fields) {
    const payload = { ...fields, repository: repositoryShape(repository), sender: userShape(this, sender) };
    // A payload is a snapshot: what happens later must not show in it.
    const event = { id: randomUUID(), name, payload: JSON.parse(JSON.stringify(payload)) };
    for (const listener of this.#listeners) listener(event);
    return event;
  }

  async stop() {
    this.server.closeAllConnections();
    await new Promise((resolve) => this.server.close(resolve));
    rmSync(this.dir, { recursive: true, force: true });
  }
}

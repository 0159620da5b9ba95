import { createPublicKey, generateKeyPairSync, randomBytes, verify } from "node:crypto";
import { Refusal } from "./refusal.ts";

export const ACTIONS_BOT = "github-actions[bot]";
export const ACTIONS_APP = { id: 15368, slug: "github-actions", login: ACTIONS_BOT, permissions: {}, events: [] };

/** A key is slow to make, so each stand-in's first App has the same one, and so on. */
const keys = [];

const ROLES = ["none", "read", "triage", "write", "maintain", "admin"];
export const atLeast = (role, least) => ROLES.indexOf(role) >= ROLES.indexOf(least);

const PRIVATE_SCOPES = ["administration", "secrets", "members"];

/** Who a token belongs to, and what it may do. A caller with `permissions` is an App; one without is a person. */
export class Access {
  apps = [];
  installations = [];
  #callers = new Map();

  constructor(github) {
    this.github = github;
  }

  /** `lacks` lists what a fine-grained token may not read. None may read "checks". */
  userToken(login, { lacks = [] } = {}) {
    this.github.account(login);
    return this.#issue("ghp", { login, budget: login, lacks });
  }

  /** A job's GITHUB_TOKEN. `permissions` is written as in a workflow. */
  workflowToken(repository, permissions) {
    const scopes = Object.entries(permissions).map(([scope, level]) => [scope.replaceAll("-", "_"), level]);
    return this.#issue("ghs", {
      login: ACTIONS_BOT,
      app: ACTIONS_APP,
      permissions: { metadata: "read", ...Object.fromEntries(scopes) },
      reaches: (other) => other === repository,
      budget: repository.fullName,
    });
  }

  /** `permissions` and `events` are written as in an App's manifest. */
  createApp({ slug = "verify-cycles", permissions, events = [] }) {
    keys[this.apps.length] ??= generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey;
    const pem = keys[this.apps.length].export({ type: "pkcs1", format: "pem" });
    const app = { id: this.github.nextId(), slug, login: `${slug}[bot]`, permissions, events, privateKey: pem };
    this.apps.push(app);
    return app;
  }

  /** Installs an App on all of an owner's repositories, present and future. */
  install(app, owner) {
    const reaches = (repository) => repository.owner === owner;
    const installation = { id: this.github.nextId(), app, owner, reaches };
    this.installations.push(installation);
    return installation;
  }

  installationOn(app, owner) {
    return this.installations.find((installation) => installation.app === app && installation.owner === owner);
  }

  installationToken(installation, permissions = installation.app.permissions) {
    const { app, reaches, id } = installation;
    const granted = { metadata: "read", ...permissions };
    return this.#issue("ghs", { login: app.login, app, installation, reaches, permissions: granted, budget: id });
  }

  /** An event as `app` would receive it, or undefined if it would not. */
  addressedTo(app, event) {
    const { name, payload } = event;
    const installation = this.installationOn(app, payload.repository.owner.login);
    if (!installation || !app.events.includes(name)) return undefined;
    const isButton = ["rerequested", "requested_action"].includes(payload.action);
    if (isButton && payload[name].app.id !== app.id) return undefined;
    return {
      ...event,
      payload: { ...payload, installation: { id: installation.id, node_id: `I_${installation.id}` } },
    };
  }

  revoke(token) {
    this.#callers.delete(token);
  }

  identify(authorization) {
    if (!authorization) throw new Refusal(401, "Requires authentication");
    const token = authorization.replace(/^(token|bearer) /i, "");
    const caller = this.#callers.get(token) ?? this.#appOfJwt(token);
    if (!caller) throw new Refusal(401, "Bad credentials");
    return caller;
  }

  #appOfJwt(token) {
    const [header, body, signature] = token.split(".");
    if (!signature) return undefined;
    const claims = JSON.parse(Buffer.from(body, "base64url").toString());
    const app = this.apps.find(({ id }) => String(id) === String(claims.iss));
    // The signer has only the machine's clock, so a JWT is held to that and not to the stand-in's.
    if (!app || claims.exp * 1000 < Date.now()) return undefined;
    const [signed, key] = [Buffer.from(`${header}.${body}`), createPublicKey(app.privateKey)];
    if (!verify("sha256", signed, key, Buffer.from(signature, "base64url"))) return undefined;
    return { login: app.login, app, isJwt: true, permissions: {}, reaches: () => false, budget: app.slug };
  }

  #issue(prefix, caller) {
    const token = `${prefix}_${randomBytes(18).toString("hex")}`;
    this.#callers.set(token, caller);
    return token;
  }
}

export function canSee(caller, repository) {
  if (!repository || caller.isJwt) return false;
  if (!repository.isPrivate) return true;
  return caller.permissions ? caller.reaches(repository) : repository.roleOf(caller.login) !== "none";
}

export function isAllowed(caller, repository, scope, level, role = level) {
  if (caller.lacks?.includes(scope)) return false;
  if (level === "read" && !repository.isPrivate && !PRIVATE_SCOPES.includes(scope)) return true;
  if (!caller.permissions) {
    return atLeast(repository.roleOf(caller.login), PRIVATE_SCOPES.includes(scope) ? "admin" : role);
  }
  return caller.reaches(repository) && [level, "write"].includes(caller.permissions[scope]);
}

/** Refuses unless the token has one of `scopes` at `level`, or the person has `role`. */
export function demand(caller, repository, scopes, level, role) {
  if ([scopes].flat().some((scope) => isAllowed(caller, repository, scope, level, role))) return;
  throw new Refusal(403, `Resource not accessible by ${caller.permissions ? "integration" : "personal access token"}`);
}

import type { IncomingMessage } from "node:http";
import type { Probot } from "probot";
import { subjectOf } from "./events.ts";
import type { Settings } from "./operator/settings.ts";
import type { Queue } from "./queue/queue.ts";
import type { Task } from "./queue/task.ts";

/** GitHub sends nothing larger. */
const MOST_BYTES = 25 * 1024 * 1024;

export const ANSWERS = {
  queued: [202, "Queued."],
  ignored: [200, "Nothing to do."],
  "not-served": [403, "This owner is not served. The App's operator can add it to VERIFY_CYCLES_OWNERS."],
  "too-large": [413, "The body is larger than 25 MiB."],
  "bad-signature": [401, "The signature is wrong. WEBHOOK_SECRET must be the secret in the App's settings on GitHub."],
  malformed: [400, "This is not a delivery from GitHub: JSON, with X-GitHub-Event and X-GitHub-Delivery."],
} as const;

export type Outcome = keyof typeof ANSWERS;

interface Envelope {
  action?: string;
  installation?: { id: number; account?: { login?: string } };
  repository?: { id: number; name: string; owner: { login: string } };
}

/** Null if it is too large. The rest is then read and dropped, so that the sender gets to hear our answer. */
async function readBody(request: IncomingMessage): Promise<string | null> {
  if (Number(request.headers["content-length"]) > MOST_BYTES) return null;
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of request as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes <= MOST_BYTES) chunks.push(chunk);
  }
  return bytes > MOST_BYTES ? null : Buffer.concat(chunks).toString();
}

function taskFor(event: string, delivery: string, payload: Envelope, { appId, serves }: Settings): Task | Outcome {
  const { action = "", installation, repository } = payload;
  if (!installation) return "ignored";
  if (!serves(repository?.owner.login ?? installation.account?.login ?? "")) return "not-served";
  if (event === "installation" || event === "installation_repositories") {
    const gainsAccess = ["created", "added", "unsuspend", "new_permissions_accepted"].includes(action);
    return gainsAccess ? { kind: "sweep-installation", installation: installation.id } : "ignored";
  }
  const subject = subjectOf(event, payload, { appId, delivery });
  if (!subject || !repository) return "ignored";
  const { id, name, owner } = repository;
  return { ...subject, installation: installation.id, repository: { id, name, owner: owner.login } };
}

/**
 * Checks a delivery and queues what it calls for. Probot's own middleware would take a body of any size, log the
 * payload of one that it refuses, and build a client for each that we would never use.
 */
export function receiver(probot: Probot, queue: Queue, settings: Settings) {
  return async (request: IncomingMessage): Promise<Outcome> => {
    const { "x-github-event": event, "x-github-delivery": delivery } = request.headers;
    const signature = request.headers["x-hub-signature-256"];
    const body = await readBody(request);
    if (body === null) return "too-large";
    if (body === "" || typeof event !== "string" || typeof delivery !== "string") return "malformed";
    if (!signature || !(await probot.webhooks.verify(body, String(signature)))) return "bad-signature";
    try {
      const task = taskFor(event, delivery, JSON.parse(body) as Envelope, settings);
      if (typeof task === "string") return task;
      queue.add(task);
      return "queued";
    } catch {
      return "malformed";
    }
  };
}

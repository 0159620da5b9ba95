import type { Api, GitHub } from "../../src/github/api/client.ts";
import type { LoopHost } from "../../src/sync/host/host.ts";
import type { Settings } from "../settings.ts";
import type { Ask, Subject, Task } from "../task.ts";

/** What a task works with. */
export interface Context {
  api: Api;
  settings: Settings;
  add: (task: Task) => void;
}

/** What a task in one repository works with. */
export interface InRepository {
  github: GitHub;
  host: LoopHost;
  asks: Ask[];
  /** Whether this commit has a workflow that is the Action's own gate. */
  hasActionGate: (commit: string) => Promise<boolean>;
  /** Queues another task in this repository. */
  add: (subject: Subject, asks?: Ask[]) => void;
}

import { existsSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import * as jsonc from "jsonc-parser/lib/esm/main.js";
import { attempt } from "../../../base/attempt.ts";
import type { AgentHost } from "../hosts.ts";
import { handlersOf } from "./edit-settings.ts";
import { isOurHandler } from "./host-settings.ts";
import { settingsFile } from "./install-hooks.ts";

export interface SettingsFile {
  file: string;
  path: string;
  isUsers: boolean;
  /** Undefined if it is not valid JSON. */
  value: unknown;
  changedAt: number;
  /** Our handlers. `place` is the index of the entry, and then of the handler in it. */
  ours: { event: string; place: string; command?: string }[];
}

/** What is at a path in JSON of any shape. */
export const valueAt = (value: unknown, ...path: string[]): unknown =>
  path.reduce((inner, key) => (inner as Record<string, unknown> | null | undefined)?.[key], value);

export const listAt = (value: unknown, ...path: string[]): unknown[] => [valueAt(value, ...path) ?? []].flat();

export function readJson(path: string): unknown {
  const errors: jsonc.ParseError[] = [];
  const text = attempt(() => readFileSync(path, "utf8").replace(/^\uFEFF/, ""));
  const value = jsonc.parse(text?.trim() || "{}", errors, { allowTrailingComma: true });
  return errors.length === 0 ? value : undefined;
}

/** A host's settings files that exist, with the one that overrides the others first. */
export function readSettings(root: string, host: AgentHost): SettingsFile[] {
  const users = settingsFile(host, { user: true });
  const files = [...(host === "claude" ? [join(".claude", "settings.local.json")] : []), settingsFile(host, {}), users];
  return files.flatMap((file) => {
    const path = resolve(root, file);
    if (!existsSync(path)) return [];
    const value = readJson(path);
    const ours = Object.keys(valueAt(value, "hooks") ?? {}).flatMap((event) =>
      listAt(value, "hooks", event).flatMap((entry, at) =>
        handlersOf(entry).flatMap((handler, index) => {
          const command = (valueAt(handler, "command") ?? valueAt(handler, "bash")) as string | undefined;
          return isOurHandler(handler) ? { event, place: `${at}:${index}`, command } : [];
        }),
      ),
    );
    return { file, path, isUsers: file === users, value, changedAt: statSync(path).mtimeMs, ours };
  });
}

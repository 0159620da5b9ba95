import { attempt } from "../../base/attempt.ts";
import { type Detector, type RootFiles, run, uses } from "./toolchain.ts";

interface Manifest {
  packageManager?: unknown;
  scripts?: Record<string, unknown>;
}

const LOCKFILES = {
  pnpm: ["pnpm-lock.yaml"],
  yarn: ["yarn.lock"],
  bun: ["bun.lock", "bun.lockb"],
  npm: ["package-lock.json", "npm-shrinkwrap.json"],
};
type Manager = keyof typeof LOCKFILES;
const MANAGERS: Manager[] = ["pnpm", "yarn", "bun", "npm"];

/** What `npm init` writes, and scripts that never end or that rewrite files. */
const NO_CHECK = /no test specified|--watch(?:All)?(?:\s|$)|--fix\b|--write\b/;

export const detectNode: Detector = (files) => {
  if (!files.has("package.json")) return null;
  const { packageManager, scripts } = attempt(() => JSON.parse(files.text("package.json")) as Manifest) ?? {};
  const pinned = typeof packageManager === "string" ? packageManager : "";
  const locked = (manager: Manager) => LOCKFILES[manager].some((name) => files.has(name));
  const manager = MANAGERS.find((name) => pinned.startsWith(`${name}@`)) ?? MANAGERS.find(locked) ?? "npm";

  const command = (...names: string[]) => {
    const name = names.find((one) => typeof scripts?.[one] === "string" && !NO_CHECK.test(scripts[one]));
    if (name === undefined) return undefined;
    // `bun test` would be bun's own runner, and not the script.
    return name === "test" && manager !== "bun" ? `${manager} test` : `${manager} run ${name}`;
  };
  return {
    name: "Node",
    setup: [...installManager(manager, pinned !== "", files), run(installPackages(manager, locked(manager), files))],
    commands: {
      tests: command("test", "test:ci", "test:unit"),
      lint: command("lint", "lint:check", "lint:ci"),
      types: command("typecheck", "type-check", "check-types", "test:typecheck"),
    },
    paths: [
      "*.{js,jsx,mjs,cjs,ts,tsx,mts,cts,vue,svelte,astro,json,snap}",
      ...LOCKFILES[manager].filter((name) => files.has(name)),
    ],
  };
};

function installManager(manager: Manager, pinned: boolean, files: RootFiles): string[] {
  if (manager === "bun") return [uses("oven-sh/setup-bun@v2", { "no-cache": "true" })];
  const versionFile = [".nvmrc", ".node-version"].find((name) => files.has(name));
  const version: Record<string, string> = versionFile ? { "node-version-file": versionFile } : { "node-version": "24" };
  const node = uses("actions/setup-node@v7", { ...version, "package-manager-cache": "false" });
  if (manager === "pnpm") return [node, uses("pnpm/action-setup@v6", pinned ? {} : { version: "10" })];
  return manager === "yarn" && pinned ? [node, run("npm install --global --force corepack")] : [node];
}

function installPackages(manager: Manager, locked: boolean, files: RootFiles): string {
  if (!locked) return `${manager} install`;
  if (manager === "npm") return "npm ci";
  const modernYarn = manager === "yarn" && files.text("yarn.lock").includes("__metadata:");
  return `${manager} install ${modernYarn ? "--immutable" : "--frozen-lockfile"}`;
}

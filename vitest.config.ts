import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { defineConfig } from "vitest/config";

// Each of these folders needs a program beyond Node and git, or the package registry, and has an npm script of its own.
const separate = ["act", "browser", "docker", "hosts", "install", "llama", "recipes", "redis"];

// These wait on real servers, agents, schedules or many git processes, and run in the matrix.
const slow = [
  "test/agents/{doctor,mcp,shell}.test.ts",
  "test/app/*.test.ts",
  "test/board/{details,server}.test.ts",
  "test/demo.test.ts",
  "test/evidence/jobs.test.ts",
  "test/flow/{commands,hooks,plan-review,rejection,resume,run}.test.ts",
  "test/gate/{doctor-assumptions,doctor-fix,merge-step}.test.ts",
  "test/init/{from-ci,update}.test.ts",
  "test/local/{carry-over,cycle-labels,git-hooks}.test.ts",
  "test/replay/replay.test.ts",
  "test/scenarios/{copied-action,from-ci,gate-action,gate-events,gate-merge,github-lag,review-requests}.test.ts",
];

function filesOf(mode) {
  if (separate.includes(mode)) return [`test/${mode}/**/*.test.ts`];
  if (mode !== "matrix") return ["test/**/*.test.ts"];
  const tellsRule = (file) => /\brule\(/.test(readFileSync(join(import.meta.dirname, file), "utf8"));
  return [
    ...slow,
    "test/scenarios/*.test.ts",
    ...globSync("test/**/*.test.ts", { cwd: import.meta.dirname }).filter(tellsRule),
  ];
}

export default defineConfig(({ mode }) => ({
  test: {
    include: filesOf(mode),
    exclude: [
      ...separate.filter((name) => name !== mode).map((name) => `test/${name}/**`),
      ...(mode === "matrix" ? [] : slow),
    ],
    // With the cache, only the first start of a program pays for compiling it.
    env: { VERIFY_CYCLES_TESTS: mode, NODE_COMPILE_CACHE: join(import.meta.dirname, "node_modules/.cache/compiled") },
    globalSetup: separate.includes(mode) ? [] : ["test/support/memory-disk.ts"],
    maxWorkers: "100%",
    // Starting a process costs more the larger its parent is, and the tests start thousands.
    execArgv: ["--heap-growing-percent=20", "--max-semi-space-size=16"],
    // A worker loads the harness and GitHub's schemas once for all its files, and Node runs them faster than Vite does.
    isolate: separate.includes(mode),
    server: { deps: { external: [/\/test\/(stand-in|support|world)\/(?!.*\.test\.ts$|setup\.ts$)/] } },
    setupFiles: ["test/support/setup.ts"],
    // Tests start real processes. These limits only catch a hang.
    testTimeout: 300_000,
    hookTimeout: 300_000,
  },
}));

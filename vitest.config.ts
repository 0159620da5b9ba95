import { defineConfig } from "vitest/config";

// Each of these folders needs a program beyond Node and git, or the package registry, and has an npm script of its own.
const separate = ["act", "browser", "docker", "install", "llama", "recipes", "redis"];

export default defineConfig(({ mode }) => ({
  test: {
    include: [separate.includes(mode) ? `test/${mode}/**/*.test.ts` : "test/**/*.test.ts"],
    exclude: separate.filter((name) => name !== mode).map((name) => `test/${name}/**`),
    maxWorkers: "100%",
    setupFiles: ["test/support/setup.ts"],
    // Tests start real processes. These limits only catch a hang.
    testTimeout: 300_000,
    hookTimeout: 300_000,
  },
}));

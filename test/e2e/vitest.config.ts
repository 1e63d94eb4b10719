import { defineConfig } from "vitest/config";

// `npm run test:e2e` runs these in a network namespace that has only loopback.
export default defineConfig(({ mode }) => ({
  test: {
    root: import.meta.dirname,
    testTimeout: 120_000,
    fileParallelism: false,
    cache: false,
    ...(mode === "bench" && { include: ["../bench/claude-code.ts"] }),
  },
}));

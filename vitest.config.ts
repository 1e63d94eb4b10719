import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    exclude: ["test/e2e/**"],
    // A test that checks nothing must not pass.
    expect: { requireAssertions: true },
    // Many tests start real processes, which a busy machine slows down.
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});

import { defineConfig } from "vitest/config";

export default defineConfig({
  resolve: { alias: { "barbless/guest": new URL("guest-sdk/index.ts", import.meta.url).pathname } },
  test: {
    include: ["test/**/*.test.ts"],
    globalSetup: "test/support/build-first.ts",
    setupFiles: "test/support/throwaway-home.ts",
    testTimeout: 120_000,
    hookTimeout: 300_000,
  },
});

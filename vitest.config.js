import { defineConfig } from "vitest/config";

/**
 * Tests that need a program beside Node and a POSIX system with bash (an agent, git, the jail, another toolchain),
 * and those that drive the product from end to end, which take minutes.
 */
const SYSTEM = [
  "{real-agents,soak,portable,hooks,server,released}/**/*",
  "agents/grok-trust",
  "commands/publishing/{add,registry,downloads}",
  "commands/authoring/test-command",
  "commands/everyday/*",
  "commands/setup/{shells,doctor}",
  "docs/pages",
  "package/installed",
  "runners/command/{everyday-hooks,faults}",
  "runners/http/http",
  "sandbox/capabilities/{exec,git,git-questions,useful-hook}",
  "sandbox/host/files/rewrites",
  "sandbox/jail/**/*",
  "toolchain/{node-scripts,moved-scripts,unapproved-scripts,build-ahead,typed-builds}",
  "trust/{granted,untrusted}",
];

/** Tests of the host's own logic, which take seconds together. The rest are the `sandbox` suite. */
const UNIT = [
  "{agents,config,event,patterns,support,system}/**/*",
  "commands/{inspection,setup}/**/*",
  "docs/links",
  "package/manifest",
  "runners/{command,http,model}/**/*",
];

const files = (patterns) => patterns.map((pattern) => `test/${pattern}.test.ts`);
const suite = (name, include, exclude) => ({
  resolve: { alias: { "barbless/guest": new URL("guest-sdk/index.ts", import.meta.url).pathname } },
  test: {
    name,
    include: files(include),
    exclude: files(exclude),
    env: { BARBLESS_TEST_SUITE: name },
    setupFiles: "test/support/throwaway-home.ts",
    testTimeout: 120_000,
    hookTimeout: 300_000,
  },
});

export default defineConfig({
  test: {
    projects: [
      suite("unit", UNIT, SYSTEM),
      suite("sandbox", ["**/*"], [...UNIT, ...SYSTEM]),
      suite("system", SYSTEM, []),
    ],
    // By default one core is left idle, and on two cores that halves the speed.
    maxWorkers: "100%",
    globalSetup: "test/support/build-first.ts",
  },
});

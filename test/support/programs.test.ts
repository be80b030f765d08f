import { delimiter, join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { needProgram } from "./programs.js";
import { makeWorld } from "./world.js";

afterEach(() => void vi.unstubAllEnvs());

function need(name: string, script: string, noSkips = "", suite = "system") {
  const world = makeWorld();
  world.inHome(`bin/${name}`, `#!/bin/sh\n${script}`);
  vi.stubEnv("PATH", [join(world.home, "bin"), process.env.PATH].join(delimiter));
  vi.stubEnv("BARBLESS_TEST_NO_SKIPS", noSkips);
  vi.stubEnv("BARBLESS_TEST_SUITE", suite);
  return needProgram({ skip: (reason: string) => `skipped: ${reason}` }, name);
}

const SHIM = "echo no toolchain >&2; exit 1";

test.for(["rustc", "go", "python3", "bwrap", "docker-registry", "oras", "gcc", "jq"])(
  "a %s that doesn't work skips its test, or fails it where nothing may be skipped",
  (name) => {
    expect(need(name, SHIM)).toMatch(/^skipped: .* can't be used here: no toolchain$/);
    expect(() => need(name, SHIM, "1")).toThrow("no toolchain");
  },
);

test.for(["rustc", "bwrap", "gcc"])("a %s that can only tell its version is no better", (name) => {
  expect(need(name, '[ "$1" = --version ]')).toMatch(/^skipped: /);
});

test("a program that works is given by its path", () => {
  expect(need("jq", "true")).toMatch(/^\/.*\/home\/bin\/jq$/);
});

test("only the system suite may need a program", () => {
  expect(() => need("jq", "true", "", "sandbox")).toThrow("as SYSTEM in vitest.config.js");
});

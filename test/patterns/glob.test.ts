import fc from "fast-check";
import { expect, test } from "vitest";
import { Glob } from "../../patterns/glob.js";
import { isInside } from "../../patterns/paths.js";
import { compilePathRule } from "../../src/config/matching/path-rule.js";
import { Globs } from "../../src/sandbox/host/files/globs.js";
import { seeded } from "../support/fuzz.js";

test.for([
  ["{db/**/*.sql,schema.rb}", "db/a/b/c.sql", true],
  ["{db/**/*.sql,schema.rb}", "db/c.sql", true],
  ["{db/**/*.sql,schema.rb}", "db/schema.rb", false],
  ["{a,{b,c}/d}", "c/d", true],
  ["*", ".env", true],
  ["*", "a/b", false],
  ["**", "a\nb/c", true],
  ["a**b", "a/b", false],
  ["a[^x]b", "a/b", false],
  ["app/[id]/*.[jt]s", "app/[id]/page.ts", true],
  ["\\*", "a", false],
] as const)("%j and %j: %s", ([glob, path, expected]) => {
  expect(new Glob(glob).matches(path)).toBe(expected);
});

test("a glob matches what its regex does", () => {
  const names = {
    a: "a",
    "*": "[^/]*",
    "?b": "[^/]b",
    "*a*": "[^/]*a[^/]*",
    "[^a]": "[^a/]",
    "{a/b,b*}": "(a/b|b[^/]*)",
  };
  const part = fc.tuple(fc.boolean(), fc.constantFrom(...Object.entries(names)));
  const path = fc.array(fc.constantFrom("a", "b", "ab", "ba"), { minLength: 1, maxLength: 5 });
  fc.assert(
    fc.property(fc.array(part, { minLength: 1, maxLength: 3 }), path, (parts, folders) => {
      const glob = parts.map(([deep, [name]]) => (deep ? `**/${name}` : name)).join("/");
      const regex = parts.map(([deep, [, source]]) => (deep ? `(.*/)?${source}` : source)).join("/");
      expect(new Glob(glob).matches(folders.join("/"))).toBe(new RegExp(`^${regex}$`).test(folders.join("/")));
    }),
    seeded(2000),
  );
});

test.for(["*a", "{a,*}", "**/a/"])("%s many times over visits each place of the path once for a step", (part) => {
  const [glob, path] = [`${part.repeat(100)}[0-9]`, part.includes("/") ? "a/".repeat(200) : "a".repeat(400)];
  let visits = 0;
  const covers = new Glob(glob).covers(path, ({ length }) => {
    visits += length;
  });
  expect(covers).toBe(false);
  expect(visits).toBeGreaterThan(0);
  expect(visits).toBeLessThan(glob.length * path.length);
});

test.for(["@(a|b)", "[!a]", "{1..3}", "{a", "[[:alpha:]]"])("the grant %s is reported, and fails closed", (glob) => {
  for (const globs of [new Globs([glob]), new Globs(["**", `!${glob}`])]) {
    expect(globs.fault).toContain(glob);
    expect(["a", "b", "1"].filter((path) => globs.reach(path, false))).toEqual([]);
  }
});

test.for(["app/(shop)/page.tsx", "app/[...slug]/page.tsx"])("the grant %s gives that file", (path) => {
  const globs = new Globs([path]);
  expect([globs.fault, globs.reach(path, false), globs.reach("app/shop/page.tsx", false)]).toEqual([
    undefined,
    true,
    false,
  ]);
});

test.for(["{a", "[a", "a}"])("in an `if` rule, the mark that stands alone in %s is part of a name", (name) => {
  const fits = compilePathRule(`src/${name}*`, { home: "/home/me" });
  expect([fits(`/p/src/${name}.ts`, "/p"), fits("/p/src/a.ts", "/p")]).toEqual([true, false]);
});

test.for([
  ["/a", "/a", true],
  ["/a/", "/a/..b", true],
  ["/", "/a", true],
  ["/a", "/ab", false],
  ["/a", "/a/../b", false],
  ["/a/b", "/a", false],
] as const)("%s holds %s: %s", ([folder, path, expected]) => {
  expect(isInside(folder, path)).toBe(expected);
});

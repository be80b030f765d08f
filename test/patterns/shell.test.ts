import { execFileSync } from "node:child_process";
import { parseFlags, parseShell } from "barbless/guest";
import fc from "fast-check";
import { expect, test } from "vitest";
import { seeded } from "../support/fuzz.js";
import { needProgram } from "../support/programs.js";
import { makeWorld } from "../support/world.js";

const commandsOf = (line: string) => {
  const parsed = parseShell(line);
  if (!parsed.ok) throw new Error(`${parsed.problem}: ${line}`);
  return parsed.commands;
};
const quote = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;

const text = fc.string({ unit: fc.constantFrom(..."ab -;|&$`\"'\\(){}#<>\né"), maxLength: 5 });
const piece = fc.oneof(
  fc.constantFrom("a", "-rf", "x/y", "{p,q}", "\\ ", "\\;", "$'\\x41\\n'", "a\\\nb"),
  text.map(quote),
  text.map((each) => `"${each.replace(/[$`"\\]/g, "\\$&")}"`),
);
const word = fc.array(piece, { minLength: 1, maxLength: 3 }).map((pieces) => pieces.join(""));
const call = fc
  .tuple(
    fc.constantFrom("probe", "pro''be", "\\probe", "A=1 probe", "env -u B probe", "nice -n 1 probe"),
    fc.array(word, { maxLength: 3 }),
  )
  .map(([program, words]) => [program, ...words].join(" "));
const SHAPES = [
  (a, b) => `${a}; ${b}`,
  (a, b) => `${a} # ${"probe no"}\n${b}`,
  (a, b) => `{ ${a}; } && ( ${b} )`,
  (a, b) => `( ${a} ) | { ${b}; }`,
  (a, b) => `if ${a}; then ${b}; fi`,
  (a, b) => `for i in 1; do ${a}; done; case x in x) ${b};; esac`,
  (a, b) => `: "$( ${a} )" ${quote(b)}`,
  (a, b) => `bash -ec ${quote(a)}; eval ${quote(b)}`,
  (a) => `printf %s ${quote(a)} | bash`,
];
const { line } = fc.letrec((tie) => ({
  line: fc.oneof(
    { maxDepth: 3 },
    call,
    fc.tuple(fc.constantFrom(...SHAPES), tie("line"), tie("line")).map(([shape, a, b]) => shape(a, b)),
  ),
}));

test("it lists the calls that bash makes, with the same arguments", (context) => {
  const bash = needProgram(context, "bash");
  const world = makeWorld();
  world.inProject("probe", '#!/bin/sh\nprintf "%s\\0" "$@" END >&3\n');
  const env = { PATH: `${world.project}:${process.env.PATH}` };
  fc.assert(
    fc.property(line, (script) => {
      const printed = execFileSync(bash, ["--norc", "-c", `exec 3>&1\n${script}`], {
        env,
        encoding: "utf8",
        stdio: ["ignore", "pipe", "inherit"],
      });
      const listed = commandsOf(script).filter(({ program }) => program === "probe");
      const expected = listed.map(({ args }) => args.map((arg) => `${arg}\0`).join(""));
      expect(printed.split("END\0").slice(0, -1).sort()).toEqual(expected.sort());
    }),
    seeded(150),
  );
});

test("any text gets an answer", () => {
  const tokens = [
    ..."ab ;|&$`\"'\\(){}[]#<>\n=,",
    "<<E",
    "\nE\n",
    "$(",
    "((",
    "if ",
    "for ",
    "case ",
    "sh -c ",
    "xargs ",
    "[[ ",
  ];
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...tokens), maxLength: 30 }), (script) => {
      const parsed = parseShell(script);
      expect(parsed.ok ? parsed.commands : parsed.partial).toBeInstanceOf(Array);
    }),
    seeded(3000),
  );
});

test("a command knows its wrappers, folder, input and redirects", () => {
  expect(commandsOf("cd /srv && echo 'a b' | sudo -u x /usr/bin/tee \"$F\" 2>&1 >log").at(-1)).toMatchObject({
    program: "tee",
    words: [{ expands: false }, { text: "$F", expands: true }],
    via: ["sudo"],
    directory: "/srv",
    input: "a b\n",
    pipedFrom: [{ program: "echo" }],
    redirects: [{ writes: false }, { target: { text: "log" }, writes: true }],
  });
});

test("a broken line keeps the commands before the fault", () => {
  expect(parseShell("rm a\necho 'b")).toMatchObject({
    ok: false,
    problem: "a quote is not closed",
    partial: [{ program: "rm" }],
  });
});

test("flags are read in any order, joined or apart, up to --", () => {
  const flags = parseFlags(["a", "-fCdir", "--rec", "--out=x", "--", "-v"], { withValue: ["-C"] });
  expect([flags.has("-f"), flags.has("--recursive"), flags.has("-v"), flags.has("-d")]).toEqual([
    true,
    true,
    false,
    false,
  ]);
  expect([flags.values("-C", "--out"), flags.operands]).toEqual([
    ["dir", "x"],
    ["a", "-v"],
  ]);
});

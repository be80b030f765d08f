// Each search runs twice in a real guest: the quick way, and with QuickJS's own functions put back.
import fc from "fast-check";
import { expect, test } from "vitest";
import { seeded } from "../support/fuzz.js";
import { buildGuest } from "../support/guests.js";
import { wasm } from "../support/wat-guests.js";
import { hooksOn, makeWorld, payload } from "../support/world.js";
import { regexCases } from "./regex-cases.js";

const PART = 32 * 1024;
const LINE = "  const total = items.map((item) => item.price * 2); // sum it up\n";
const fill = (unit: string, length: number) => unit.repeat(Math.ceil(length / unit.length)).slice(0, length);

/** It runs an edit's old text as code, on its new text. Only a hook that names `RegExp.$1` gets that. */
const guest = (more: string) => `import { defineHook, deny } from "barbless/guest";
  const places = [[RegExp.prototype, "exec"], [RegExp.prototype, Symbol.replace], [String.prototype, "indexOf"], [String.prototype, "includes"]];
  const own = places.map(([owner, name]) => owner[name]);
  const isQuick = () => places.some(([owner, name], index) => owner[name] !== own[index]);
  const shown = (_, value) =>
    typeof value === "string" && value.length > 200 ? [value.length, value.slice(0, 50), value.slice(-50)].join()
    : Array.isArray(value) ? { ...value } : value === undefined ? "undefined" : value;
  export default defineHook({
    preToolUse({ tool: { changes: [{ oldText, newText }] }, session }) {
      if (session.id === "plain") places.forEach(([owner, name], index) => { owner[name] = own[index]; });
      ${more}
      try {
        return deny(JSON.stringify(new Function("text", "isQuick", oldText)(newText, isQuick), shown));
      } catch (error) {
        return deny("threw " + error.name);
      }
    },
  });`;

async function searcher(more = "") {
  const engine = await makeWorld().engine({
    config: hooksOn("PreToolUse", [wasm(await buildGuest(guest(more)), { timeout: 60 })]),
  });
  const run = async (way: string, code: string, text: string) => {
    const tool_input = { file_path: "/a.ts", old_string: code, new_string: text };
    const { runs } = await engine.dispatch(payload("claude-code/PreToolUse-Edit", { session_id: way, tool_input }));
    expect(runs[0], code).toMatchObject({ status: "ok", decision: "deny" });
    return runs[0];
  };
  /** Fails unless both ways give the same. */
  const both = async (code: string, text = fill(LINE, 3 * PART)) => {
    const [plain, quick] = [await run("plain", code, text), await run("quick", code, text)];
    expect(quick.reason, code).toBe(plain.reason);
    return {
      result: plain.reason,
      fuel: quick.fuel / plain.fuel,
      extraFuel: quick.fuel - plain.fuel,
      memory: quick.memoryBytes / plain.memoryBytes,
    };
  };
  return { run, both };
}

const USES = [
  "re.exec(text)",
  "[re.test(text), re.lastIndex, re.test(text)]",
  "text.match(re)",
  "[...text.matchAll(re)]",
  "text.replace(re, '<$&$1>')",
  "text.replace(re, '')",
  "text.replaceAll(re, (match) => match.length)",
  "text.search(re)",
  "text.split(re)",
];

test("the quick way is taken for a long text, and is gone on the next call", async () => {
  const { run, both } = await searcher();
  const text = `${fill(LINE, 300_000)} debugger`;
  for (const search of ["/\\bdebugger\\b/.test(text)", "text.search(/DEBUGGER|todo/i)", "/\\w+_secret/.exec(text)"]) {
    expect((await both(`return ${search}`, text)).fuel, search).toBeLessThan(0.3);
  }
  for (const search of ["text.includes('debugger')", "text.indexOf('nowhere', 5)"]) {
    expect((await both(`return ${search}`, text)).fuel, search).toBeLessThan(0.7);
  }
  const seen = [];
  for (const each of [text, "short", text]) seen.push((await run("quick", "return isQuick()", each)).reason);
  expect(seen).toEqual(["true", "false", "true"]);
});

test("any expression gives the same, in each use", { timeout: 600_000 }, async () => {
  const { both } = await searcher();
  // One that matches everywhere gives too much to compare.
  const cases = regexCases({ unbounded: false }).filter(
    ({ source, flags }) => source.length < 64 && !new RegExp(source, flags).test("~".repeat(50)),
  );
  let quickMatches = 0;
  const property = fc.asyncProperty(
    cases,
    fc.constantFrom(...USES),
    fc.nat(6),
    async ({ source, flags, text }, use, back) => {
      const [quotedSource, quotedText] = [source, text].map((each) => JSON.stringify(each));
      const { result, fuel } = await both(
        `const re = new RegExp(${quotedSource}, "${flags}");
      text += ${quotedText} + "~".repeat(20) + ${quotedText};
      return [new RegExp(re).test(${quotedText}), ${use}, re.lastIndex]`,
        "~".repeat(PART - back),
      );
      if (result.startsWith('{"0":true') && fuel < 0.8) quickMatches++;
    },
  );
  await fc.assert(property, seeded(400));
  expect(quickMatches).toBeGreaterThan(20);
});

test("a match is found at each place around the end of a part, whatever stands before it", async () => {
  const { both } = await searcher();
  const needle = "a needle of more than sixteen";
  for (const before of ["", "\ufeff", "\ufeff\ufeff", "😀", "\ud83d", "\ude00", "\0", "é", "İ"]) {
    for (const back of [-1, 0, 1, 2, 15, 16, 17]) {
      const { result, fuel } = await both(
        `const before = ${JSON.stringify(before)};
        text = before + text.slice(before.length) + before + "${needle}" + "~".repeat(99);
        return [text.indexOf("${needle}"), text.search(/${needle}/iu), text.includes("${needle}!")]`,
        "~".repeat(PART - back),
      );
      const at = PART - back + before.length;
      expect(JSON.parse(result)).toEqual({ 0: at, 1: at, 2: false });
      expect(fuel).toBeLessThan(1);
    }
  }
});

test("QuickJS takes no other character for an ASCII one than the host does", async () => {
  const { run, both } = await searcher();
  const { reason } = await run(
    "plain",
    "return ['gi', 'giu'].map((flags) => text.match(new RegExp('[\\\\0-\\\\x7f]', flags))?.join('')).join()",
    Array.from({ length: 0x20000 - 0x80 }, (_, index) => String.fromCodePoint(0x80 + index))
      .join("")
      .replace(/\p{Cs}/gu, ""),
  );
  expect(JSON.parse(reason)).toBe(",\u017f\u212a");
  const text = `${"~".repeat(2 * PART)}ta\u017f\u212a`;
  const { result, fuel } = await both("return text.search(/TASK/iu)", text);
  expect([result, fuel < 0.7]).toEqual([String(2 * PART), true]);
  expect((await both("return text.search(/TASK/i)", text)).result).toBe("-1");
});

test("odd arguments and changed objects give the same", async () => {
  const { both } = await searcher();
  const text = `needle${fill(LINE, 2 * PART)}😀needle7${fill(LINE, PART)}`;
  const places = [
    "-1",
    "1",
    "1.5",
    "NaN",
    "'1'",
    "null",
    "undefined",
    "Infinity",
    "1n",
    "2 ** 32",
    "{ valueOf: () => 1 }",
    2 * PART + 7,
  ];
  const searches = [
    "''",
    "7",
    "undefined",
    "['needle7']",
    "/needle/",
    "Symbol()",
    "'😀needle'",
    "'\\ude00needle'",
    "text",
  ];
  const changes = [
    "Object.freeze(re)",
    "Object.freeze(RegExp.prototype); Object.freeze(String.prototype); for (let n = 0; n < 2000; n++) /a/.test('a')",
    "Object.defineProperty(re, 'source', { value: 'other' })",
    "Object.defineProperty(re, 'flags', { value: '' })",
    "Object.defineProperty(RegExp.prototype, 'ignoreCase', { value: false })",
    "Object.defineProperty(RegExp.prototype, 'global', { value: false })",
    "re.compile('needle7')",
    "re = new (class extends RegExp {})(re)",
    "re = Object.create(re)",
    "re = RegExp.prototype",
    "globalThis.RegExp = undefined",
    "String.prototype.includes = () => 'mine'; for (let n = 0; n < 2000; n++) /a/.test('a')",
    "const { exec } = RegExp.prototype; RegExp.prototype.exec = function (text) { return [exec.call(this, text)] }",
    "text = new String(text)",
  ];
  const codes = [
    ...places.map((from) => `return [text.indexOf("needle", ${from}), text.includes("needle7", ${from})]`),
    ...places.map((from) => `const re = /needle/gu; re.lastIndex = ${from}; return [re.exec(text), re.lastIndex]`),
    ...places.map((from) => `const re = /needle7/; re.lastIndex = ${from}; return [re.exec(text), "" + re.lastIndex]`),
    ...searches.flatMap((search) => [`return text.indexOf(${search})`, `return text.includes(${search})`]),
    ...changes.map(
      (change) => `let re = /NEEDLE(?<digit>\\d)/dgi; ${change};
        return [re.exec(text), re.lastIndex, re.exec(text), re.lastIndex, text.includes("needle7")]`,
    ),
    "return String.prototype.indexOf.call(null, 'a')",
    "return [/undefined/.exec(), 'undefined'.indexOf(), ''.indexOf.length, ''.includes.name, /a/.exec.length]",
    "return /(?<=😀)(?<word>needle)(x)?/du.exec(text).indices",
    "return /[[a-z]--[x]]eedle7/v.exec(text)",
  ];
  for (const code of codes) await both(code, text);
});

test("RegExp.$1 is that of the hook's last match", async () => {
  const { both } = await searcher("void RegExp.$1;");
  const text = `${fill(LINE, 3 * PART)}needle7`;
  for (const [search, expected] of [
    ["/needle(\\d)/.test(text)", "7"],
    ["/needle(x)/.test(text)", "first"],
    ["/(?:nowhere)+/.test(text)", "first"],
    ["text.includes('needle')", "first"],
  ]) {
    const { result, fuel } = await both(`/(first)/.test("first"); ${search}; return RegExp.$1`, text);
    expect([JSON.parse(result), fuel < 0.8], search).toEqual([expected, true]);
  }
});

test("where the host is of no help, asking it costs little", async () => {
  const { both } = await searcher();
  const words = (count: number) => Array.from({ length: count }, (_, index) => `word${index}abcdefghijk`).join("|");
  const nearMisses = `${"x".repeat(252)}needle`;
  for (const [unit, code] of [
    [LINE, "return text.split(/\\r?\\n/).length"],
    [LINE, "return text.split('\\n').filter((line) => /debugger/.test(line)).length"],
    [LINE, "return text.match(/price/g).length"],
    [LINE, "return text.replace(/\\s/g, '')"],
    [LINE, "let lines = 0; for (let at = 0; (at = text.indexOf('\\n', at) + 1); ) lines++; return lines"],
    [LINE, "return /\\w?debugger/.test(text + 'debugger')"],
    [LINE, `return /#(?:${words(500)})/.test(text)`],
    [LINE, `return /^(?:${words(24)})/.test(text)`],
    [LINE, `return /\\s(?:${words(24)})/.test(text + ' word1abcdefghijk')`],
    [nearMisses, "return /needle\\d/.test(text)"],
    [nearMisses, "return /needle.{0,200}\\d/.test(text + 'needle'.repeat(200))"],
    ["漢字かな交じり文、", "return ['a', 'b', 'c', 'd'].map((each) => text.includes(each))"],
  ]) {
    const { fuel, memory } = await both(code, fill(unit, 1e6));
    expect(Math.max(fuel, memory), code.slice(0, 100)).toBeLessThan(1.15);
  }
  const early = await both(`for (let n = 0; n < 99; n++) /const|${words(20)}/.test(text); return 0`, fill(LINE, 1e6));
  expect(early.extraFuel).toBeLessThan(1e6);
});

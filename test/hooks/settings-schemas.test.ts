// `npx vitest run settings-schemas -u` writes the lists of rules in the manifests, and hooks.schema.json, anew.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { KINDS } from "../../hooks/secret-scan/values.js";
import { TOKEN_SHAPES } from "../../patterns/token-shapes.js";
import { declaredManifest } from "../../src/commands/publishing/manifest.js";
import { settingsFaults } from "../../src/commands/publishing/settings-schema.js";
import { readyMadeNames, readyMadeSource } from "../../src/system/ready-made.js";
import { configSchema } from "../config/config-schema.js";
import { hooksOn, makeWorld, payload, repoFile, shellEvent } from "../support/world.js";
import { ALL_RULES, GUARDS } from "./reference.js";

const schemaOf = (name: string) => declaredManifest(readyMadeSource(name)).settings;
const formatted = (input: string) =>
  execFileSync(repoFile("node_modules/.bin/biome"), ["format", "--stdin-file-path=a.json"], { input }).toString();

function ruleNames(name: string) {
  if (name === "secret-scan") {
    const kinds = ["unreadable", ...Object.values(KINDS), ...TOKEN_SHAPES.map(([kind]) => kind)];
    return kinds.map((kind) =>
      kind
        .toLowerCase()
        .replace(/^(an?|the) /, "")
        .match(/[a-z\d]+/g)
        .join("-"),
    );
  }
  return ALL_RULES.filter(({ hook }) => hook === name).flatMap(({ id, group = id }) => [
    id,
    `${id.split(".")[0]}.*`,
    group,
  ]);
}

test.for([...GUARDS, "secret-scan"])("the manifest of %s lists its rules", async (name) => {
  const file = repoFile(`hooks/${name}/hook.manifest.json`);
  const names = JSON.stringify([...new Set(ruleNames(name))].sort());
  const text = readFileSync(file, "utf8").replace(/"propertyNames": \{[^}]*\}/, `"propertyNames": {"enum": ${names}}`);
  await expect(formatted(text)).toMatchFileSnapshot(file);
});

test("hooks.schema.json is current", async () => {
  await expect(formatted(JSON.stringify(configSchema(), null, 2))).toMatchFileSnapshot(repoFile("hooks.schema.json"));
});

test("each ready-made hook has the settings that its schema names", { timeout: 600_000 }, async () => {
  const world = makeWorld();
  const events = { PreToolUse: shellEvent("true"), SessionStart: payload("claude-code/SessionStart") };
  for (const name of readyMadeNames().filter((each) => each !== "rules")) {
    const { properties } = schemaOf(name);
    const [event] = Object.keys(declaredManifest(readyMadeSource(name)).events);
    const rules = properties.rules && Object.fromEntries(properties.rules.propertyNames.enum.map((id) => [id, "ask"]));
    const handler = { type: "wasm", module: `barbless:${name}`, config: { rules, stray: 1 }, timeout: 60 };
    const engine = await world.engine({ config: JSON.parse(JSON.stringify(hooksOn(event, [handler]))) });
    const { messages } = await engine.dispatch({
      ...(events[event] ?? payload("claude-code/PostToolUse-Edit")),
      cwd: world.project,
    });
    // It tells only the first fault, so it has taken each rule.
    expect(messages.join(), name).toContain(`no setting "stray". Choose among ${Object.keys(properties).join(", ")}.`);
  }
});

test.for([
  ["shell-guard", { denny: [] }, 'There is no setting "denny". Did you mean "deny"?'],
  ["shell-guard", { rules: { "git.reset-hrad": "pass" } }, 'Did you mean "git.reset-hard"?'],
  ["shell-guard", { rules: { "git.reset-hard": "pas" } }, 'can\'t be "pas". Did you mean "pass"?'],
  ["shell-guard", { deny: "npm publish" }, 'The setting "deny" must be a list.'],
  ["shell-guard", { constructor: 1 }, "Choose among rules, deny, ask, safePaths."],
  ["shell-guard", [], "The config must be an object."],
  ["tests-before-stop", { maxAttempts: 8 }, "must be at most 7."],
  ["rules", [{ comand: "npm publish" }], 'There is no setting "[0].comand". Did you mean "command"?'],
  ["rules", { rules: [{ command: ["a", 1] }] }, 'The setting "rules[0].command[1]" must be a string.'],
  ["rules", "npm publish", "The config must be a list or an object."],
  ["rules", [{ command: "npm publish", decision: "ask", examples: { deny: ["npm publish"] } }], undefined],
  ["rules", { change: ["*.sql"], text: "DROP" }, undefined],
  ["git-policy", { push: "ask", rules: { "git-policy.*": "pass" } }, undefined],
])("%s with %j", ([name, config, fault]) => {
  expect(settingsFaults(schemaOf(name), config)).toEqual(fault ? [expect.stringContaining(fault)] : []);
});

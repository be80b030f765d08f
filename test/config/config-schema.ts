// Makes hooks.schema.json from the fields that Barbless reads. A new field stops it until it is described here.
import { PROFILES } from "../../src/agents/profiles.js";
import { fieldsOf, RUNNABLE_TYPES } from "../../src/config/entries/handler.js";
import { SETTING_KEYS } from "../../src/config/entries/settings.js";
import { NO_GRANTS } from "../../src/event/grants.js";
import { readyMadeNames } from "../../src/system/ready-made.js";

const typed = (type: string) => (description: string) => ({ type, description });
const [text, flag, number] = ["string", "boolean", "number"].map(typed);
const texts = { type: "array", items: { type: "string" } };
const scalar = { type: ["string", "number", "boolean"] };
const table = (description: string) => ({ type: "object", additionalProperties: scalar, description });
const only = (properties: object) => ({ type: "object", properties, additionalProperties: false });
const each = (keys: string[], make: (key: string) => object) => Object.fromEntries(keys.map((key) => [key, make(key)]));

const FIELDS = {
  type: { enum: RUNNABLE_TYPES },
  name: text("What the log and the commands call it."),
  timeout: number("In seconds."),
  if: text("A permission rule that the call must fit, such as Bash(git push *)."),
  once: flag("It runs once in a session."),
  enabled: flag("False turns it off."),
  mode: { enum: ["enforce", "observe"], description: "An observed hook's verdict is logged, and has no effect." },
  asWasm: flag("Whether a Node script of your own runs as Wasm."),
  statusMessage: text("Shown while it runs."),
  onFailure: { enum: ["continue", "block"], description: "What becomes of a call that it fails to judge." },
  module: {
    ...text("A .wasm file, a source to build, or a ready-made hook."),
    examples: readyMadeNames().map((name) => `barbless:${name}`),
  },
  grants: only(each(Object.keys(NO_GRANTS), (key) => (Array.isArray(NO_GRANTS[key]) ? texts : { type: "boolean" }))),
  limits: only({ fuel: number("For one call."), memoryMb: number("In MiB.") }),
  config: { description: "The hook's own settings." },
  sha256: text("The digest that the module must have."),
  from: text("Where `barbless add` got the module."),
  signer: text("The key that signed the module."),
  command: text("A command line, or with args a program."),
  args: { type: "array", items: scalar },
  env: table("Variables of its own."),
  shell: { enum: ["bash", "powershell"] },
  async: flag("Nobody waits for it, so it gives no verdict."),
  asyncRewake: flag("The same as async."),
  url: text("Where the event is posted."),
  headers: table("Headers of the request."),
  allowedEnvVars: { ...texts, description: "Variables that the headers may name." },
  prompt: text("What a model is asked."),
  model: text("Which model."),
  continueOnBlock: flag("The agent goes on after a deny."),

  runUntrustedWasm: flag("An untrusted project's Wasm hooks run. Only your own file can set it."),
  jailAllProjects: flag("Unapproved commands run in the jail. Only your own file can set it."),
  nodeScriptsAsWasm: flag("Your own Node scripts run as Wasm. Only your own file can set it."),
  allowedPrivateHosts: { ...texts, description: "Private hosts that hooks may reach. Only your own file can set it." },
  logEvents: flag("The log holds whole events. Only your own file can set it."),
};
const NEEDS = { wasm: "module", command: "command", http: "url", prompt: "prompt", agent: "prompt" };

function described(key: string) {
  if (!FIELDS[key]) throw new Error(`Describe "${key}" in test/config/config-schema.ts.`);
  return FIELDS[key];
}

const when = (field: string, value: string, schema: object) => ({
  if: { properties: { [field]: { const: value } }, required: [field] },
  // biome-ignore lint/suspicious/noThenProperty: a keyword of JSON Schema
  then: schema,
});

export function configSchema() {
  const events = Object.values(PROFILES).flatMap(({ protocol }) => protocol.events.map(protocol.eventName));
  const groups = { $ref: "#/definitions/groups" };
  const handler = {
    type: "object",
    required: ["type"],
    properties: { type: FIELDS.type },
    allOf: [
      ...RUNNABLE_TYPES.map((type) =>
        when("type", type, { required: [NEEDS[type]], properties: each(fieldsOf(type), described) }),
      ),
      ...readyMadeNames().map((name) =>
        when("module", `barbless:${name}`, {
          properties: { config: { $ref: `hooks/${name}/hook.manifest.json#/settings` } },
        }),
      ),
    ],
  };
  const group = {
    type: "object",
    required: ["hooks"],
    properties: {
      matcher: text("Names between bars, such as Edit|Write, or a regular expression."),
      hooks: { type: "array", items: { $ref: "#/definitions/handler" } },
    },
  };
  return {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: "Barbless's hooks.json",
    type: "object",
    properties: {
      version: { const: 1 },
      hooks: { type: "object", properties: each([...new Set(events)].sort(), () => groups) },
      disableAllHooks: flag("Turns the hooks off."),
      ...each(SETTING_KEYS, described),
    },
    definitions: { groups: { type: "array", items: group }, handler },
  };
}

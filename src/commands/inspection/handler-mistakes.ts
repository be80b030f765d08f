import { existsSync } from "node:fs";
import { PROFILES, titleOf } from "../../agents/profiles.js";
import { OUR_FIELDS } from "../../config/entries/handler.js";
import { type ConfigFile, isOnlyOurs } from "../../config/files/config-file.js";
import { type Hook, isAsync } from "../../config/hook.js";
import { nearest } from "../../config/nearest.js";
import type { JsonObject } from "../../event/event.js";
import { NO_GRANTS } from "../../event/grants.js";
import { isObject } from "../../system/json.js";
import { plainLine } from "../../system/plain-text.js";
import { readyMadeFault, readyMadeName } from "../../system/ready-made.js";
import { settingsFaults, settingsSchemaOf } from "../publishing/settings-schema.js";
import { mistake, note, type Remark } from "./finding.js";

/** Mistakes in a handler's fields. `written` is the handler as its config has it. */
export function* handlerMistakes(hook: Hook, written: JsonObject, file: ConfigFile): Generator<Remark> {
  const { handler, dialect } = hook;
  if (handler.type === "unsupported") return yield note("type", handler.why);
  yield* timeoutMistakes(written.timeout, hook);

  if (isObject(written.grants)) yield* strayFields(written.grants, Object.keys(NO_GRANTS), "grants.");
  if (isObject(written.limits)) yield* strayFields(written.limits, ["fuel", "memoryMb"], "limits.");
  if (written.matcher !== undefined) {
    yield mistake(undefined, 'A "matcher" in a handler is ignored. Put it in the group, beside "hooks".');
  }
  for (const field of PROFILES[dialect].config.ignoredFields.filter((each) => each in written)) {
    yield note(
      field,
      `${titleOf(dialect)} ignores "${field}" when it runs this hook itself. In Barbless's own config it always holds.`,
    );
  }

  if (!isOnlyOurs(file)) {
    for (const field of OUR_FIELDS.filter((each) => each in written)) {
      const cure =
        hook.origin.owner === "user"
          ? `Run \`barbless adopt ${dialect}\`, and set it there.`
          : "Move the hook to .barbless/hooks.json.";
      yield note(field, `${titleOf(dialect)} has no "${field}", so it is ignored in this file. ${cure}`);
    }
  }
  if (handler.type === "wasm" && handler.config !== undefined) {
    for (const fault of settingsFaults(settingsSchemaOf(handler), handler.config)) yield mistake("config", fault);
  }

  const readyMade = handler.type === "wasm" && readyMadeName(handler.module);
  if (readyMade) {
    const fault = readyMadeFault(readyMade);
    if (fault) yield mistake("module", `${fault} Correct it, or upgrade Barbless.`);
  } else if (handler.type === "wasm" && !existsSync(handler.module)) {
    const cure = handler.from
      ? "Run `barbless fetch`."
      : "Build it, or correct the path, which starts at the config's folder.";
    yield mistake("module", `${plainLine(handler.module, 300)} does not exist. ${cure}`);
  }
  if (
    handler.type === "http" &&
    !handler.url.includes("$") &&
    !(/^https?:/i.test(handler.url) && URL.canParse(handler.url))
  ) {
    yield mistake("url", "It is not an http or https URL. Write one, such as https://example.com/hook.");
  }
  if (hook.onFailure === "block" && isAsync(handler)) {
    yield mistake("onFailure", 'An async hook can\'t block anything. Remove "async" if it is a guard.');
  } else if (hook.onFailure === "block" && /^(Subagent)?Stop$/.test(hook.event)) {
    yield note("onFailure", "A Stop hook that fails never keeps the agent at work, so this has no effect. Remove it.");
  }
}

function* timeoutMistakes(timeout: unknown, { dialect }: Hook): Generator<Remark> {
  if (typeof timeout !== "number") return;
  const { unit } = PROFILES[dialect].config.timeouts;
  if (unit === "milliseconds" && timeout <= 600) {
    const message = `${titleOf(dialect)} counts milliseconds, so the hook has only ${timeout} ms.`;
    yield mistake("timeout", `${message} For ${timeout} seconds, write ${timeout * 1000}.`);
  } else if (unit === "seconds" && timeout >= 1000) {
    const message = `The unit is seconds, so ${timeout} seconds are ${Math.round(timeout / 60)} minutes.`;
    // Round minutes, such as 1800, are seldom milliseconds.
    const remark = timeout % 500 === 0 ? mistake : note;
    yield remark("timeout", `${message} If you meant milliseconds, write ${timeout / 1000}.`);
  }
}

function* strayFields(written: JsonObject, known: string[], prefix: string): Generator<Remark> {
  for (const field of Object.keys(written).slice(0, 50)) {
    if (known.includes(field)) continue;
    const meant = nearest(field, known);
    const shown = `${prefix}${plainLine(field, 60)}`;
    if (meant) yield mistake(shown, `"${shown}" is ignored. Write "${meant}".`);
    else yield mistake(shown, `"${shown}" is ignored. Choose among ${known.join(", ")}.`);
  }
}

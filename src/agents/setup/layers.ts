// Reading a setting from the files that an agent lays over one another.
import { parse } from "smol-toml";
import { MAX_CONFIG_BYTES } from "../../event/limits.js";
import { attempt } from "../../system/errors.js";
import { valueAt } from "../../system/json.js";
import { readText } from "../../system/read-file.js";
import type { HooksOff } from "../setup-rules.js";
import { settingAt } from "./settings-text.js";

export interface Layer {
  file: string;
  data: unknown;
}

export interface Setting {
  file: string;
  key: string;
  value: unknown;
}

export const ASK_ADMINISTRATOR = "Ask whoever manages that file to allow your hooks.";

/** A file that is missing, or can't be parsed, sets nothing. */
export function layersOf(...files: string[]): Layer[] {
  return files.map((file) => ({
    file,
    data: attempt(() => {
      const text = readText(file, 16 * MAX_CONFIG_BYTES) ?? "";
      return file.endsWith(".toml") ? parse(text, { integersAsBigInt: "asNeeded" }) : settingAt(text);
    }),
  }));
}

/** Each place that sets one of these dotted keys, in the layers' order. */
export function settingsIn(layers: readonly Layer[], ...keys: string[]): Setting[] {
  return layers
    .flatMap(({ file, data }) => keys.map((key) => ({ file, key, value: valueAt(data, ...key.split(".")) })))
    .filter(({ value }) => value !== undefined);
}

/** The one in force, where later layers and later keys win, if it has the value that turns hooks off. */
export function lastIfOff(layers: readonly Layer[], off: boolean, ...keys: string[]): Setting[] {
  return settingsIn(layers, ...keys)
    .slice(-1)
    .filter(({ value }) => value === off);
}

export function turnedOffBy({ key, file }: Omit<Setting, "value">, cure = "Take that setting out."): HooksOff {
  return { problem: `${key} in ${file} turns your hooks off, Barbless too.`, cure, stopsAll: true };
}

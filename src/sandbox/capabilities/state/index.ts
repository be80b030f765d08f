import { join } from "node:path";
import { MAX_STATE_KEY_LENGTH } from "../../../event/limits.js";
import { HostError } from "../../host-error.js";
import type { CapabilityScope } from "../scope.js";
import { changeEntries, readEntries } from "./state-file.js";

export async function stateGet(scope: CapabilityScope, key: string): Promise<string | undefined> {
  return (await readEntries(folderOf(scope))).get(key);
}

export async function stateKeys(scope: CapabilityScope): Promise<string[]> {
  return [...(await readEntries(folderOf(scope))).keys()].sort();
}

export async function stateSet(scope: CapabilityScope, key: string, value?: string): Promise<void> {
  await storeIf(scope, key, value, () => true);
}

export function stateSwap(scope: CapabilityScope, key: string, expected?: string, value?: string): Promise<boolean> {
  return storeIf(scope, key, value, (present) => present === expected);
}

async function storeIf(
  scope: CapabilityScope,
  key: string,
  value: string | undefined,
  accepts: (present: string | undefined) => boolean,
): Promise<boolean> {
  if (key.length > MAX_STATE_KEY_LENGTH) {
    throw new HostError("limit", `It used a state key of over ${MAX_STATE_KEY_LENGTH} characters. Use a shorter one.`);
  }
  return changeEntries(folderOf(scope), scope.signal, (entries) => {
    if (!accepts(entries.get(key))) return false;
    if (value === undefined) entries.delete(key);
    else entries.set(key, value);
    return true;
  });
}

function folderOf({ ownFolder }: CapabilityScope): string {
  return join(ownFolder, "state");
}

import { isAbsolute, join } from "node:path";
import { isInside } from "../../../patterns/paths.js";
import { attempt, InputError } from "../../system/errors.js";
import { realPath } from "../../system/project.js";
import { readText } from "../../system/read-file.js";
import { MIB } from "../../system/units.js";
import { faultIn, settingAt } from "../setup/settings-text.js";
import type { AgentUser, TrustFile } from "../setup-rules.js";

export const trustFile: TrustFile = {
  path: ({ folder }) => join(folder, "config.json"),
  parse(text) {
    const fault = faultIn(text);
    if (fault) throw new InputError(`Mend it: ${fault}.`);
    const listed = [settingAt(text, "trustedFolders"), settingAt(text, "trusted_folders")].flat();
    const folders = listed.filter((each) => typeof each === "string").filter(isAbsolute);
    // A folder's trust covers all below it.
    return { folders, decisionOn: (project) => folders.some((each) => isInside(realPath(each), project)) || undefined };
  },
};

/** A file that can't be read here doesn't show that Copilot CLI takes nothing from it. */
export function mayTrust(user: AgentUser, folder: string): boolean {
  const decisions = attempt(() => trustFile.parse(readText(trustFile.path(user), 16 * MIB) ?? "", user));
  return decisions === undefined || decisions.decisionOn(folder) === true;
}

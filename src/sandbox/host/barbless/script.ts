import { refusal } from "../../../event/grants.js";
import { plainLine } from "../../../system/plain-text.js";
import type { CurrentCall, HostImports } from "../../guest-call.js";

const MAX_NAME_LENGTH = 300;
const MAX_NAMES = 200;

/** The interface `script` of wit/host.wit. */
export function scriptInterface(current: CurrentCall): HostImports[string] {
  return {
    setExitCode: (code: number) => current().setExitCode(code),
    reportMissing(feature: string): void {
      const name = plainLine(feature.slice(0, MAX_NAME_LENGTH));
      current().warn(`It needs ${name}, which it lacks as Wasm. Do without that, or run it as a command hook.`);
    },
    reportUnset(names: string[]): void {
      const call = current();
      const asked = names.slice(0, MAX_NAMES).filter((name) => name.length <= MAX_NAME_LENGTH);
      const withheld = call.ask("withheldVariables", asked);
      if (withheld.length > 0) call.warn(refusal(`read ${plainLine(withheld.join(", "))}`, { env: withheld }));
    },
    reportAbsent(paths: string[]): void {
      const asked = paths.slice(0, MAX_NAMES).filter((path) => path.length <= MAX_NAME_LENGTH);
      current().ask("noteAbsent", asked);
    },
    utcOffset: (at: number): number => -new Date(at).getTimezoneOffset() | 0,
  };
}

import type { CurrentCall, HostImports } from "../../guest-call.js";

export function barblessImports(_current: CurrentCall): HostImports {
  return {};
}

import type { CurrentCall, HostImports } from "../../guest-call.js";

export function wasiHttpImports(_current: CurrentCall): HostImports {
  return {};
}

import type { CurrentCall, HostImports } from "../../guest-call.js";

export function wasiImports(_current: CurrentCall): HostImports {
  return {};
}

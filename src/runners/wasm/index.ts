import type { WasmHandler } from "../../config/hook.js";
import type { Runner } from "../runner.js";

export const runWasm: Runner<WasmHandler> = async () => ({ status: "skipped", detail: "There is no wasm runner." });

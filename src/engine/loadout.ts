// SEAM: have commands/setup/install.ts import load-hooks.ts, and delete this file.
export { loadHooks } from "./load-hooks.js";

// SEAM: import this from ./unsandboxed.js in commands/inspection/listing.ts, and delete this file.
export { unsandboxedWarnings } from "./unsandboxed.js";

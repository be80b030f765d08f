import { writeToLog } from "../typed.js";
import { createConsole } from "./console.js";

/** A typed hook's console, which writes to the hook's log. */
export const console: object = /* @__PURE__ */ createConsole(writeToLog, writeToLog);

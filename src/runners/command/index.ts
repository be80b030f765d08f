import type { CommandHandler } from "../../config/hook.js";
import type { Runner } from "../runner.js";

export const runCommand: Runner<CommandHandler> = async () => ({
  status: "skipped",
  detail: "There is no command runner.",
});

import { runCommandLine } from "./program.js";
import { register } from "./serving/dispatch.command.js";

void runCommandLine([{ register }]);

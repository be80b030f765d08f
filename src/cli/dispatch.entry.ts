import { register } from "./commands/dispatch.js";
import { runCommandLine } from "./program.js";

void runCommandLine([{ register }]);

import { createConsole } from "../web/console.js";
import { missing, withGaps } from "./missing.js";
import { stderr, stdout } from "./stdio.js";

const console = createConsole(
  (line) => stdout.write(`${line}\n`),
  (line) => stderr.write(`${line}\n`),
);
const { log } = console;

console.table = (...args) => missing("console.table") && log?.(...args);

export default withGaps("console", console, "Console");

import { createConsole } from "../web/console.js";
import { stderr, stdout } from "./stdio.js";

export default createConsole(
  (line) => stdout.write(`${line}\n`),
  (line) => stderr.write(`${line}\n`),
);

// A client that knows only docs/server.md. It sends its arguments as fields, and prints all that the server says.
import { constants, openSync, readdirSync, writeFileSync, writeSync } from "node:fs";
import { Socket } from "node:net";

process.chdir(`${process.env.HOME}/.local/state/barbless/server/current`);
const line = readdirSync(".")
  .find((name) => name.endsWith(".request"))
  .replace(".request", "");
writeFileSync(`${line}.claim`, "", { flag: "wx" });
const reply = new Socket({ fd: openSync(`${line}.reply`, constants.O_RDONLY | constants.O_NONBLOCK), writable: false });
const request = openSync(`${line}.request`, "w");
writeSync(request, "barbless 1\n");
reply.once("data", () => writeSync(request, `${process.argv.slice(2).join("\0")}\0`)).pipe(process.stdout);

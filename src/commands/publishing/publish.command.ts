import type { Command } from "commander";
import { type PublishOptions, publish } from "./publish.js";

export function register(program: Command): void {
  const command = program
    .command("publish")
    .description("push a hook to an OCI registry")
    .argument("[hook]", "a .wasm file, a source or a hook's folder (default: this folder)")
    .argument("[reference]", "REGISTRY/NAME[:TAG]; without a tag, the manifest's version and latest")
    .option("--sign", "sign with the key from `barbless keygen`")
    .option("--key <file>", "sign with this key")
    .option("-o, --output <file>", "write the published file here, for npm or a web server")
    .action(async () => console.log(await publish(command.args, command.opts<PublishOptions>(), process.env)));
}

import { createPrivateKey } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { withManifest } from "../../../../src/commands/publishing/manifest.js";
import { signerOf, signHook } from "../../../../src/trust/signed/signature.js";
import { BODIES, typedComponent } from "../../../support/wat-guests.js";
import { type makeWorld, shellEvent } from "../../../support/world.js";

type World = ReturnType<typeof makeWorld>;

export const DENIER = await typedComponent(BODIES.deny);

const PKCS8_ED25519 = Buffer.from("302e020100300506032b657004220420", "hex");
let keysMade = 0;

/** Another key on each call, and the same ones in each run, so that signed hooks are found in the cache. */
export function newKey() {
  const der = Buffer.concat([PKCS8_ED25519, Buffer.alloc(32, ++keysMade)]);
  const key = createPrivateKey({ key: der, format: "der", type: "pkcs8" });
  return { key, signer: signerOf(key) };
}

/** A hook that denies each shell command. */
export function guard(manifest = {}, signedBy?: ReturnType<typeof newKey>) {
  const binary = withManifest(DENIER, { name: "guard", version: "1.0.0", events: { PreToolUse: "Bash" }, ...manifest });
  return Buffer.from(signedBy ? signHook(binary, signedBy.key) : binary);
}

/** The same bytes, but for one bit of the text that the hook denies with. */
export function flipped(binary: Buffer, at = binary.indexOf("denied")) {
  const copy = Buffer.from(binary);
  copy[at] ^= 1;
  return copy;
}

export const userConfig = (world: World) => join(world.home, ".config/barbless/hooks.json");
export const projectConfig = (world: World) => join(world.project, ".barbless/hooks.json");
export const readConfig = (file: string) => parse(readFileSync(file, "utf8").replace(/^\ufeff/, ""));
export const firstHandler = (file: string) => readConfig(file).hooks.PreToolUse[0].hooks[0];

export const filesUnder = (folder: string) =>
  existsSync(folder) ? readdirSync(folder, { recursive: true }).sort() : [];

export async function judge(world: World) {
  const { stdout } = await world.barbless(["dispatch", "--json"], {
    stdin: shellEvent("ls", "claude", { cwd: world.project }),
  });
  return JSON.parse(stdout);
}

import { createPrivateKey, generateKeyPairSync, type KeyObject } from "node:crypto";
import { join } from "node:path";
import { attempt, InputError } from "../../system/errors.js";
import { readText } from "../../system/read-file.js";
import { saveFile } from "../../system/save-file.js";
import { MIB } from "../../system/units.js";
import type { UserFolders } from "../../system/user-folders.js";
import { signerOf } from "../../trust/signed/signature.js";

export function defaultKeyFile(folders: UserFolders): string {
  return join(folders.data, "signing-key.pem");
}

/** Makes a key in `file`, unless one is there: users have pinned it, so a key is never replaced. */
export function generateKey(file: string): { signer: string; isNew: boolean } {
  const isNew = readText(file, MIB) === undefined;
  if (isNew) {
    const pem = generateKeyPairSync("ed25519").privateKey.export({ format: "pem", type: "pkcs8" });
    saveFile(file, pem, { private: true });
  }
  return { signer: signerOf(readKey(file)), isNew };
}

export function readKey(file: string): KeyObject {
  const pem = readText(file, MIB);
  if (pem === undefined) throw new InputError(`There is no key in ${file}. Make one with \`barbless keygen\`.`);
  // OpenSSL's own message tells a user nothing.
  const key = attempt(() => createPrivateKey(pem));
  if (key?.asymmetricKeyType === "ed25519") return key;
  throw new InputError(`${file} is not an Ed25519 private key in PEM form without a passphrase. Name another file.`);
}

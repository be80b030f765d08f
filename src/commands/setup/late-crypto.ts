// Stands for node:crypto in the launcher's bundle. Most launches never use it, and loading it takes a third of a Node start.
import type { KeyObject } from "node:crypto";

type Crypto = typeof import("node:crypto");
const crypto = (): Crypto => process.getBuiltinModule("crypto");

export const createHash = (algorithm: string): import("node:crypto").Hash => crypto().createHash(algorithm);
export const randomUUID = (): string => crypto().randomUUID();
export const createPublicKey: Crypto["createPublicKey"] = (key) => crypto().createPublicKey(key);
export const sign = (algorithm: null, data: Buffer, key: KeyObject): Buffer => crypto().sign(algorithm, data, key);
export const verify = (algorithm: null, data: Buffer, key: KeyObject, signature: Uint8Array): boolean =>
  crypto().verify(algorithm, data, key, signature);

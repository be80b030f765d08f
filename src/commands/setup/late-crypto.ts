// Stands for node:crypto in the launcher's bundle. Most launches never use it, and loading it takes a third of a Node start.
const crypto = (): typeof import("node:crypto") => process.getBuiltinModule("crypto");

export const createHash = (algorithm: string): import("node:crypto").Hash => crypto().createHash(algorithm);
export const randomUUID = (): string => crypto().randomUUID();

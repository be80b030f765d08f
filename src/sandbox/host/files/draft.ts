import { randomUUID } from "node:crypto";
import { closeSync, fchmodSync, fchownSync, fstatSync, openSync, renameSync, unlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { attempt, codeOf } from "../../../system/errors.js";
import { atEntry } from "./host-paths.js";

/** It holds the id of the process that wrote it, so that one left by a kill can be told. */
export const DRAFT_NAME: RegExp = /^\.barbless-(\d+)-[\da-f-]{36}\.draft$/;

export function newDraftName(): string {
  return `.barbless-${process.pid}-${randomUUID()}.draft`;
}

/** A file's next content, which is written beside it and then takes its place in one step. */
export interface Draft {
  descriptor: number;
  commit(): void;
  discard(): void;
}

/** `original` is the open file at `path`. Nothing, if its folder or its owner only lets it be written in place. */
export function startDraft(path: string, original: number): Draft | undefined {
  const { uid, gid, mode } = fstatSync(original);
  const draftPath = join(dirname(path), newDraftName());
  const discard = (): void => attempt(() => atEntry(draftPath, unlinkSync));
  let descriptor: number | undefined;
  try {
    descriptor = atEntry(draftPath, (pinned) => openSync(pinned, "wx+", 0o600));
    fchownSync(descriptor, uid, gid);
    fchmodSync(descriptor, mode);
  } catch (error) {
    if (descriptor !== undefined) closeSync(descriptor);
    discard();
    if (["EACCES", "EPERM", "EROFS"].includes(codeOf(error) ?? "")) return undefined;
    throw error;
  }
  const commit = (): void => atEntry(draftPath, (from) => atEntry(path, (to) => renameSync(from, to)));
  return { descriptor, commit, discard };
}

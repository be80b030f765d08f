import type { Grants } from "../event/grants.js";
import type { HookModule } from "../sandbox/load/hook-module.js";

/** `typed` has a hook as its default export. A `script` speaks the classic contract, as it would under Node. */
export type SourceKind = "typed" | "script";

/** All that the snapshot is made from. */
export interface Bundle {
  kind: SourceKind;
  javascript: string;
  /** The WIT interfaces that `javascript` imports. */
  interfaces: string[];
  /** A typed hook's handlers, as far as its text shows them. The build checks this. */
  likelyHandlers: string[];
}

/** What a script's text shows that it needs. A name that it computes when it runs can't be seen. */
export interface Needs {
  /** Parts of Node that it names and the runtime lacks. */
  missing: string[];
  grants: Partial<Grants>;
  /** It also runs programs that `grants` can't name. */
  computesPrograms: boolean;
}

/** One reading of a source and its imports. It holds for as long as the stamps do. */
export interface SourceRecord {
  stamps: [path: string, stamp: string][];
  result: { digest: string; files: string[]; bundle: Bundle; needs: Needs } | { refusal: string };
}

/** A refusal is what trying again wouldn't change. */
export type BuildRecord = { component: Uint8Array; events: string[] } | { refusal: string };

export interface SnapshotLimits {
  /** Of the processor's time, so that a busy machine fails no build. */
  cpuMs: number;
  memoryBytes: number;
}

/** What the command line of a Node script says about its code. */
export interface ScriptStart {
  /** The code of `node -e`, which stands in for the entry's file. */
  inline?: string;
  /** Arguments that name scripts, which it may load or start. */
  named: string[];
  /** Folders from which it may count a path, beside those above it. */
  roots: string[];
  /** Whether the scripts that it starts Node on are built in. */
  withChildren: boolean;
}

export interface BundleJob {
  entry: string;
  confineTo?: string;
  start?: ScriptStart;
}

export interface SnapshotJob {
  bundle: Bundle;
  limits?: SnapshotLimits;
}

declare module "../sandbox/load/records.js" {
  interface Shelves {
    sources: SourceRecord;
    builds: BuildRecord;
    /** The ready-made hooks, by name, as their sources were read when the package was built. */
    hooks: Pick<HookModule, "digest" | "cacheKey" | "size">;
  }
}

import type { MeteredModule } from "../meter/meter-module.js";
import type { GuestKind } from "./outline.js";

/** jco's JavaScript for one skeleton. */
export interface BindingsRecord {
  source: string;
  /** For each module that the source asks for: the index of one of the component's own, or one that jco made. */
  modules: Record<string, number | MeteredModule>;
}

/** One hook. Its parts are records of their own, named by their content, because hooks share most of them. */
export interface ArtifactRecord {
  kind: GuestKind;
  cores: string[];
  bindings?: string;
}

/** What the cache holds on each shelf. */
export interface Shelves {
  artifacts: ArtifactRecord;
  cores: MeteredModule;
  bindings: BindingsRecord;
  host: Uint8Array;
  /** The metered modules that V8 has compiled within the limits for an untrusted one. */
  trials: true;
}

/** An artifact with all its parts. */
export interface Compiled {
  artifact: ArtifactRecord;
  cores: MeteredModule[];
  bindings?: BindingsRecord;
}

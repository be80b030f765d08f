/** A hook's code as it was at one moment. What `digest` names is what runs, whatever happens to the files later. */
export interface HookModule {
  /** SHA-256 of a `.wasm` file; for a source, of its text and of all that it imports. */
  digest: string;
  /** Names the result of `bytes` in the cache: the digest, and for a source the toolchain too. */
  cacheKey: string;
  /** The files that the digest covers. */
  files: string[];
  /** About how many bytes this holds. */
  size: number;
  /** The Wasm binary. A source is built on the first call; `signal` ends that build. */
  bytes(signal?: AbortSignal): Promise<Uint8Array>;
}

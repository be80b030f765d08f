// What a bundler gets in place of index.ts. The engine runs threads and processes from the package's files, so it stays
// out of the bundle, and is loaded from the Barbless that is installed beside it. Its parts are then of one version.
import type * as Library from "./index.js";
import { missingFiles } from "./system/errors.js";

let loaded: typeof Library | undefined;

/** No bundler follows a name that is a parameter. Node looks for it from the bundle's folder, never from a project's. */
async function load(name: string = "barbless/unbundled"): Promise<typeof Library> {
  try {
    loaded ??= (await import(/* webpackIgnore: true */ /* @vite-ignore */ name)) as typeof Library;
    return loaded;
  } catch (error) {
    throw missingFiles(error);
  }
}

/** What doesn't return a promise takes the result of something that does, so the library is there by then. */
function after(first: keyof typeof Library): typeof Library {
  if (!loaded) throw new Error(`In a bundle, Barbless is loaded on demand. Await ${first} before this call.`);
  return loaded;
}

export const createEngine: typeof Library.createEngine = async (options) => (await load()).createEngine(options);
export const reviewTrust: typeof Library.reviewTrust = async (options) => (await load()).reviewTrust(options);
export const revokeTrust: typeof Library.revokeTrust = async (options) => (await load()).revokeTrust(options);
export const reviewTrustImport: typeof Library.reviewTrustImport = async (options) =>
  (await load()).reviewTrustImport(options);

export const describeReview: typeof Library.describeReview = (...args) => after("reviewTrust").describeReview(...args);
export const claudeAgentHooks: typeof Library.claudeAgentHooks = (...args) =>
  after("createEngine").claudeAgentHooks(...args);

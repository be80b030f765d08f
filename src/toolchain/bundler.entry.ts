// Reads and bundles one source. It is a process of its own so that a source which is slow to parse can be killed.
import { builtinModules } from "node:module";
import { InputError } from "../system/errors.js";
import { serveJob } from "../system/serve-job.js";
import { AuthorFiles } from "./author-files.js";
import { bundleAuthor } from "./bundle-author.js";
import { bundleRuntime } from "./bundle-runtime.js";
import { needsOf } from "./needs.js";
import { ProjectFiles } from "./project-files.js";
import type { BundleJob, SourceRecord } from "./records.js";

serveJob(async (job: BundleJob): Promise<SourceRecord> => {
  const files = new ProjectFiles(job.confineTo);
  const result = await bundleSource(job, files).catch((error) => {
    if (error instanceof InputError) return { refusal: error.message };
    throw error;
  });
  return { result, stamps: [...files.stamps] };
});

async function bundleSource({ entry, start }: BundleJob, files: ProjectFiles): Promise<SourceRecord["result"]> {
  if (start?.inline !== undefined) files.supply(entry, withModulesAsGlobals(start.inline));
  const real = files.find(entry);
  if (!real) throw new InputError(`${entry} does not exist, or is no file. Correct the path.`);
  const bundleWith = async (author: AuthorFiles): Promise<SourceRecord["result"]> => {
    const own = await bundleAuthor(author);
    const bundle = await bundleRuntime(own);
    return { digest: author.digest, files: author.paths, bundle, needs: needsOf(own.uses, author.unresolved) };
  };

  const author = new AuthorFiles(files, real, start);
  try {
    return await bundleWith(author);
  } catch (error) {
    if (!(error instanceof InputError) || author.guesses.made.size === 0) throw error;
  }
  // A guess must not fail the build. Should the script ask for one that is left out, that is reported then.
  const fit = new Set<string>();
  for (const guess of author.guesses.made) {
    const alone = await bundleAuthor(new AuthorFiles(files, guess, undefined, () => false)).catch(() => undefined);
    if (alone && !alone.awaitsAtTop) fit.add(guess);
  }
  return bundleWith(new AuthorFiles(files, real, start, (guess) => fit.has(guess))).catch(() =>
    bundleWith(new AuthorFiles(files, real, start, () => false)),
  );
}

/** Under `node -e`, each of Node's modules is there without `require`. */
function withModulesAsGlobals(code: string): string {
  const named = builtinModules.filter(
    (name) => !/^(process|console|module)$|\W/.test(name) && new RegExp(`(?<![\\w.])${name}\\.\\w`).test(code),
  );
  return `${code}\n`.replace(
    /^(\s*(["'])use strict\2;?)?/,
    (start) => start + named.map((name) => `;globalThis.${name} = require("${name}");`).join(""),
  );
}

// Reads and bundles one source. It is a process of its own so that a source which is slow to parse can be killed.
import { sha256 } from "../system/digest.js";
import { InputError } from "../system/errors.js";
import { stampOf } from "../system/file-stamps.js";
import { packageFile } from "../system/package-files.js";
import { serveJob } from "../system/serve-job.js";
import { AuthorFiles } from "./author-files.js";
import { bundleAuthor } from "./bundle-author.js";
import { bundleRuntime } from "./bundle-runtime.js";
import { needsOf } from "./needs.js";
import { ProjectFiles } from "./project-files.js";
import type { BundleJob, SourceRecord } from "./records.js";

/** Change this with the version of componentize-qjs, or with what snapshotter.entry.ts makes of a bundle. */
const TOOLCHAIN = "qjs-0.5.0-3";

serveJob(async ({ entry, confineTo }: BundleJob): Promise<SourceRecord> => {
  const files = new ProjectFiles(confineTo);
  // An upgrade of Barbless replaces this file, and with it the SDK.
  const self = packageFile("dist/bundler.js");
  files.stamps.set(self, stampOf(self));
  const result = await bundleSource(entry, files).catch((error) => {
    if (error instanceof InputError) return { refusal: error.message };
    throw error;
  });
  return { result, stamps: [...files.stamps] };
});

async function bundleSource(entry: string, files: ProjectFiles): Promise<SourceRecord["result"]> {
  const real = files.find(entry);
  if (!real) throw new InputError(`${entry} does not exist, or is no file. Correct the path.`);
  const author = new AuthorFiles(files, real);
  const own = await bundleAuthor(author);
  const bundle = await bundleRuntime(own);
  const cacheKey = sha256(`${TOOLCHAIN}\n${bundle.javascript}`);
  return { digest: author.digest, cacheKey, files: author.paths, bundle, needs: needsOf(own.uses, author.unresolved) };
}

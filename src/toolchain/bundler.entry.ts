// Reads and bundles one source. It is a process of its own so that a source which is slow to parse can be killed.
import { InputError } from "../system/errors.js";
import { serveJob } from "../system/serve-job.js";
import { AuthorFiles } from "./author-files.js";
import { bundleAuthor } from "./bundle-author.js";
import { bundleRuntime } from "./bundle-runtime.js";
import { needsOf } from "./needs.js";
import { ProjectFiles } from "./project-files.js";
import type { BundleJob, SourceRecord } from "./records.js";

serveJob(async ({ entry, confineTo }: BundleJob): Promise<SourceRecord> => {
  const files = new ProjectFiles(confineTo);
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
  return { digest: author.digest, files: author.paths, bundle, needs: needsOf(own.uses, author.unresolved) };
}

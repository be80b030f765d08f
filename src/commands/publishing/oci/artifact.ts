import * as z from "zod/mini";
import { MAX_MODULE_BYTES } from "../../../event/limits.js";
import { sha256 } from "../../../system/digest.js";
import { InputError } from "../../../system/errors.js";
import { parseObject } from "../../../system/json.js";
import { MIB } from "../../../system/units.js";
import type { Environment } from "../../../system/user-folders.js";
import { checkedUrl, readBody } from "../http.js";
import { checkDigest, type Inspection } from "../inspect.js";
import { formatReference, type Reference } from "./reference.js";
import { Repository } from "./registry.js";

// The CNCF's layout for Wasm in OCI: one config, and exactly one layer.
const IMAGE_MANIFEST = "application/vnd.oci.image.manifest.v1+json";
const WASM_CONFIG = "application/vnd.wasm.config.v0+json";
const WASM_LAYER = "application/wasm";

const MAX_TAG_PAGES = 100;
const tagList = z.object({ tags: z.nullish(z.array(z.string().check(z.regex(/^\w[\w.-]{0,127}$/)))) });

const layerSchema = z.object({
  mediaType: z.string(),
  digest: z.string().check(z.regex(/^sha256:[\da-f]{64}$/)),
  size: z.number(),
});
type Descriptor = z.output<typeof layerSchema>;

/** Pushes a hook under each of `tags`, and returns the digest of its image manifest. */
export async function push(
  reference: Reference,
  tags: readonly string[],
  binary: Uint8Array,
  { manifest, kind, imports, exports }: Inspection,
  env: Environment,
): Promise<string> {
  const repository = await Repository.open(reference, "pull,push", env);
  const layer = await upload(repository, WASM_LAYER, binary);
  const config = {
    created: new Date().toISOString(),
    architecture: "wasm",
    layerDigests: [layer.digest],
    ...(kind === "preview1" ? { os: "wasip1" } : { os: "wasip2", component: { imports, exports } }),
  };
  const image = {
    schemaVersion: 2,
    mediaType: IMAGE_MANIFEST,
    config: await upload(repository, WASM_CONFIG, Buffer.from(JSON.stringify(config))),
    layers: [{ ...layer, annotations: { "org.opencontainers.image.title": `${manifest?.name ?? "hook"}.wasm` } }],
    annotations: {
      "org.opencontainers.image.version": manifest?.version,
      "org.opencontainers.image.description": manifest?.description,
    },
  };
  const body = Buffer.from(JSON.stringify(image));
  for (const tag of tags) {
    const headers = { "content-type": IMAGE_MANIFEST };
    await (await repository.request(`manifests/${tag}`, { method: "PUT", headers, body })).body?.cancel();
  }
  return `sha256:${sha256(body)}`;
}

/** Pulls a hook. With `pinned`, its sha256, that very layer is asked for, wherever the tag points by now. */
export async function pull(reference: Reference, env: Environment, pinned?: string): Promise<Buffer> {
  const origin = formatReference(reference);
  const repository = await Repository.open(reference, "pull", env);
  const digest = pinned ? `sha256:${pinned}` : (await findLayer(repository, origin)).digest;
  const binary = await readBody(await repository.request(`blobs/${digest}`), MAX_MODULE_BYTES, origin);
  checkDigest(binary, digest, origin);
  return binary;
}

/** A repository's tags. A registry may give them in pages. */
export async function listTags(reference: Reference, env: Environment): Promise<string[]> {
  const repository = await Repository.open(reference, "pull", env);
  const origin = `The tags of ${formatReference({ ...reference, tag: undefined })}`;
  const tags: string[] = [];
  let next: string | URL = "tags/list";
  for (let page = 0; page < MAX_TAG_PAGES; page++) {
    const response = await repository.request(next);
    const { data } = tagList.safeParse(parseObject(String(await readBody(response, MIB, origin))));
    if (!data) throw new InputError(`${origin} can't be read. Ask who runs the registry.`);
    for (const tag of data.tags ?? []) tags.push(tag);
    const link = /<([^>]*)>;\s*rel="?next/.exec(response.headers.get("link") ?? "")?.[1];
    if (!link) return tags;
    next = checkedUrl(link, new URL(response.url));
  }
  throw new InputError(`${origin} fill more than ${MAX_TAG_PAGES} pages. Name the version with \`barbless add\`.`);
}

async function findLayer(repository: Repository, origin: string): Promise<Descriptor> {
  const { tag = "latest", digest } = repository.reference;
  const response = await repository.request(`manifests/${digest ?? tag}`, { headers: { accept: IMAGE_MANIFEST } });
  const body = await readBody(response, 4 * MIB, `The image manifest of ${origin}`);
  if (digest) checkDigest(body, digest, `The image manifest of ${origin}`);

  const layers =
    z.safeParse(z.object({ layers: z.array(layerSchema) }), parseObject(body.toString())).data?.layers ?? [];
  // `oras push` gives a file a generic type unless told otherwise, so a lone layer is judged by its bytes.
  const [layer, second] = layers.length === 1 ? layers : layers.filter(({ mediaType }) => mediaType === WASM_LAYER);
  if (!layer || second) throw new InputError(`${origin} is no Wasm artifact with one layer. Check the reference.`);
  if (layer.size > MAX_MODULE_BYTES) {
    throw new InputError(`${origin} is larger than the limit of ${MAX_MODULE_BYTES / MIB} MiB.`);
  }
  return layer;
}

async function upload(repository: Repository, mediaType: string, body: Uint8Array): Promise<Descriptor> {
  const digest = `sha256:${sha256(body)}`;
  const opened = await repository.request("blobs/uploads/", { method: "POST" });
  await opened.body?.cancel();
  const url = checkedUrl(opened.headers.get("location") ?? "", new URL(opened.url));
  // The query may be signed, so it is kept as the registry spelled it.
  url.search += `${url.search ? "&" : ""}digest=${digest}`;
  const headers = { "content-type": "application/octet-stream" };
  await (await repository.request(url, { method: "PUT", headers, body })).body?.cancel();
  return { mediaType, digest, size: body.length };
}

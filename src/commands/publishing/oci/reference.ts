/** Such as `ghcr.io/team/guard:1.2.0`. */
export interface Reference {
  host: string;
  repository: string;
  tag?: string;
  digest?: string;
}

const PART = "[a-z0-9]+(?:(?:[._]|__|-+)[a-z0-9]+)*";
const HOST = String.raw`(?:localhost|[\w-]+(?:\.[\w-]+)+|\[[\da-f:]+\])(?::\d{1,5})?|[\w-]+:\d{1,5}`;
const REFERENCE = new RegExp(
  String.raw`^(?:oci://)?(${HOST})/(${PART}(?:/${PART})*)(?::(\w[\w.-]{0,127}))?(?:@(sha256:[\da-f]{64}))?$`,
);

/** A reference always names its registry: none is assumed. */
export function parseReference(text: string): Reference | undefined {
  const [, host, repository, tag, digest] = (text.length <= 500 && REFERENCE.exec(text)) || [];
  return host && repository && URL.canParse(`https://${host}`) ? { host, repository, tag, digest } : undefined;
}

export function formatReference({ host, repository, tag, digest }: Reference): string {
  return `${host}/${repository}${tag ? `:${tag}` : ""}${digest ? `@${digest}` : ""}`;
}

export function isDockerHub(host: string): boolean {
  return ["docker.io", "index.docker.io", "registry-1.docker.io"].includes(host);
}

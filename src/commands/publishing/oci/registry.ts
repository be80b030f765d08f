import * as z from "zod/mini";
import { InputError } from "../../../system/errors.js";
import { parseObject } from "../../../system/json.js";
import { plainLine } from "../../../system/plain-text.js";
import { MIB } from "../../../system/units.js";
import type { Environment } from "../../../system/user-folders.js";
import { checkedUrl, isLoopback, type Request, readBody, send } from "../http.js";
import { type Credentials, findCredentials } from "./credentials.js";
import { formatReference, isDockerHub, type Reference } from "./reference.js";

const token = z.optional(z.string().check(z.regex(/^[!-~]*$/)));
const tokenAnswer = z.object({ token, access_token: token });
const errorAnswer = z.object({ errors: z.array(z.object({ message: z.string() })) });

/** One repository of a registry, which logs in when the registry asks. */
export class Repository {
  #authorization?: string;
  /** Why a login that may be stored could not be had. */
  #loginFault?: string;

  private constructor(
    readonly reference: Reference,
    private readonly base: URL,
    private readonly actions: string,
    private readonly env: Environment,
  ) {}

  static async open(reference: Reference, actions: "pull" | "pull,push", env: Environment): Promise<Repository> {
    const origin = await originOf(reference.host);
    return new Repository(reference, new URL(`/v2/${reference.repository}/`, origin), actions, env);
  }

  /** The response, which is a success. `target` is a path under the repository, or a URL that the registry gave. */
  async request(target: string | URL, request: Request = {}): Promise<Response> {
    const url = new URL(target, this.base);
    const isOurs = (address: string): boolean => new URL(address).origin === this.base.origin;
    const attempt = (): Promise<Response> =>
      send(url, { ...request, authorization: isOurs(url.href) ? this.#authorization : undefined });

    let response = await attempt();
    // A challenge from a host that we were sent on to could name a realm of its own, and get the password there.
    if (response.status === 401 && isOurs(response.url)) {
      await response.body?.cancel();
      this.#authorization = await this.#answer(response.headers.get("www-authenticate") ?? "");
      response = await attempt();
    }
    if (!response.ok) throw await this.#failure(response);
    return response;
  }

  async #answer(challenge: string): Promise<string | undefined> {
    const credentials = await findCredentials(this.reference.host, this.env).catch((error: unknown): Credentials => {
      // A public hook needs no login, though its registry asks for a token.
      if (this.actions !== "pull" || !(error instanceof InputError)) throw error;
      this.#loginFault = error.message;
      return {};
    });
    if (!/^bearer\s/i.test(challenge)) return basic(credentials);

    const parameter = (name: string): string | undefined => {
      const [, quoted, bare] = new RegExp(`[\\s,]${name}=(?:"([^"]*)"|([^\\s,]*))`, "i").exec(challenge) ?? [];
      return quoted ?? bare;
    };
    const realm = checkedUrl(parameter("realm") ?? "", this.base);
    const scope = `repository:${this.reference.repository}:${this.actions}`;
    const response = await requestToken(realm, { service: parameter("service") ?? "", scope }, credentials);
    if (!response.ok) throw await this.#failure(response);
    const answer = z.safeParse(tokenAnswer, parseObject(String(await readBody(response, MIB, "a token")))).data;
    const bearer = answer?.token || answer?.access_token;
    if (!bearer) throw new InputError(`${realm.host} gave no token for ${this.reference.host}. Ask who runs it.`);
    return `Bearer ${bearer}`;
  }

  async #failure(response: Response): Promise<InputError> {
    const { status } = response;
    const body = await readBody(response, MIB, "an error").catch(() => Buffer.alloc(0));
    const said = z.safeParse(errorAnswer, parseObject(body.toString())).data?.errors[0]?.message;
    const cause = `${new URL(response.url).host} answered ${status}${said ? ` (${plainLine(said, 200)})` : ""}`;
    const cure =
      status === 401 || status === 403
        ? `Log in with \`docker login ${this.reference.host}\` or \`oras login\`, as a user who may ${this.actions.replace(",", " and ")}.`
        : status === 404
          ? "Check the name and the tag."
          : "Try again, or ask who runs the registry.";
    const login = this.#loginFault ? ` No login was sent: ${this.#loginFault}` : "";
    return new InputError(`${formatReference(this.reference)}: ${cause}. ${cure}${login}`);
  }
}

function requestToken(realm: URL, query: Record<string, string>, credentials: Credentials): Promise<Response> {
  if (credentials.refreshToken) {
    const grant = { grant_type: "refresh_token", refresh_token: credentials.refreshToken, client_id: "barbless" };
    return send(realm, { method: "POST", body: new URLSearchParams({ ...query, ...grant }) });
  }
  const url = new URL(realm);
  for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value);
  return send(url, { authorization: basic(credentials) });
}

function basic(credentials: Credentials): string | undefined {
  return credentials.basic && `Basic ${credentials.basic}`;
}

/** https, but for a registry on this machine that answers plain http. A TLS server answers that with 400, or hangs up. */
async function originOf(host: string): Promise<string> {
  const secure = new URL(`https://${isDockerHub(host) ? "registry-1.docker.io" : host}`);
  if (!isLoopback(secure)) return secure.origin;
  const plain = new URL(`http://${host}/v2/`);
  const response = await send(plain, {}).catch(() => undefined);
  await response?.body?.cancel();
  return response && response.status !== 400 ? plain.origin : secure.origin;
}

import { join } from "node:path";
import * as z from "zod/mini";
import { MAX_CONFIG_BYTES } from "../../../event/limits.js";
import { InputError } from "../../../system/errors.js";
import { parseObject } from "../../../system/json.js";
import { plainLine } from "../../../system/plain-text.js";
import { readText } from "../../../system/read-file.js";
import { type Environment, userFolders } from "../../../system/user-folders.js";
import { checked, parseChecked } from "../../parse-json.js";
import { runTool } from "../run-tool.js";
import { isDockerHub } from "./reference.js";

/** `basic` is `user:password` in base64. A refresh token is Docker's "identity token". */
export interface Credentials {
  basic?: string;
  refreshToken?: string;
}

const maybeText = z.nullish(z.string());
const helperName = z.string().check(z.regex(/^[\w.-]*$/, "Use the name of a credential helper"));
const login = z.object({ auth: maybeText, username: maybeText, password: maybeText, identitytoken: maybeText });
const dockerConfig = z.object({
  auths: z.nullish(z.record(z.string(), login)),
  credHelpers: z.nullish(z.record(z.string(), helperName)),
  credsStore: z.nullish(helperName),
});

/** What `docker login` or `oras login` has stored for a registry. */
export async function findCredentials(host: string, env: Environment): Promise<Credentials> {
  const folder = env.DOCKER_CONFIG || join(userFolders(env).home, ".docker");
  const file = join(folder, "config.json");
  const config = parseChecked(dockerConfig, readText(file, MAX_CONFIG_BYTES) ?? "", file);

  const server = isDockerHub(host) ? "https://index.docker.io/v1/" : host;
  const forServer = <T>(byServer: Record<string, T> | null | undefined): T | undefined =>
    Object.entries(byServer ?? {}).find(([key]) => hostOf(key) === hostOf(server))?.[1];
  const helper = forServer(config.credHelpers) ?? config.credsStore;
  if (helper) return askHelper(`docker-credential-${helper}`, server, folder, env);

  const { auth, username, password, identitytoken } = forServer(config.auths) ?? {};
  const basic = auth ? encode(Buffer.from(auth, "base64")) : username ? encode(`${username}:${password}`) : undefined;
  return { basic, refreshToken: identitytoken || undefined };
}

async function askHelper(program: string, server: string, cwd: string, env: Environment): Promise<Credentials> {
  const { ok, stdout, stderr } = await runTool(program, ["get"], { cwd, env, stdin: server });
  if (!ok && stdout.includes("credentials not found")) return {};
  if (!ok) throw new InputError(`${program} failed for ${server}: ${plainLine(stderr || stdout, 200)}`);
  const { Username, Secret } = checked(
    z.object({ Username: z.string(), Secret: z.string() }),
    parseObject(stdout),
    () => new InputError(`${program} gave no credentials for ${server}. Log in again.`),
  );
  if (!Secret) return {};
  return Username === "<token>" ? { refreshToken: Secret } : { basic: encode(`${Username}:${Secret}`) };
}

/** Older logins are stored under a URL. */
function hostOf(key: string): string {
  return key.replace(/^https?:\/\//, "").replace(/\/.*/, "");
}

function encode(login: string | Buffer): string {
  return Buffer.from(login).toString("base64");
}

import { execFileSync } from "node:child_process";
import { sign, X509Certificate } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { sha256 } from "../../../src/system/digest.js";
import { needProgram } from "../../support/programs.js";
import { makeWorld, run } from "../../support/world.js";
import { filesUnder, firstHandler, flipped, guard, judge, projectConfig, userConfig } from "./support/hooks.js";
import { makeCertificate, serve, startRegistry } from "./support/servers.js";

const LOGIN = Buffer.from("ada:pass:word").toString("base64");

function user(host?: string, login: object = { auth: LOGIN }) {
  const world = makeWorld();
  world.inProject("guard.wasm", guard());
  if (host) world.inHome(".docker/config.json", { auths: { [host]: login } });
  return world;
}

const succeeded = { exitCode: 0, stderr: "" };
const failedWith = (reason: string) => ({ exitCode: 1, stderr: expect.stringContaining(reason) });

test("a signed hook goes from its author to another user, and a flipped byte doesn't", async (context) => {
  const { host, blobFile } = await startRegistry(context);
  const author = user();
  const signer = /ed25519:\S+/.exec((await author.barbless(["keygen"])).stdout)[0];
  const { stdout } = await author.barbless(["publish", "guard.wasm", `${host}/team/guard`, "--sign"]);
  expect(stdout).toContain(`${host}/team/guard:1.0.0\n`);

  const other = makeWorld();
  expect(await other.barbless(["add", `${host}/team/guard`, "--yes"])).toMatchObject(succeeded);
  const pinned = firstHandler(userConfig(other));
  expect(pinned).toMatchObject({ from: `${host}/team/guard`, signer });
  expect((await judge(other)).decision).toBe("deny");
  const byDigest = `${host}/team/guard@${/sha256:\w+/.exec(stdout)[0]}`;
  expect(JSON.parse((await other.barbless(["inspect", byDigest, "--json"])).stdout).sha256).toBe(pinned.sha256);
  expect(await other.barbless(["add", `${host}/team/guard:9`, "-y"])).toMatchObject(
    failedWith("Check the name and the tag"),
  );

  writeFileSync(blobFile(pinned.sha256), flipped(readFileSync(blobFile(pinned.sha256))));
  const third = makeWorld();
  expect(await third.barbless(["add", `${host}/team/guard:1.0.0`, "-y"])).toMatchObject(
    failedWith("has changed or is damaged"),
  );
  expect(filesUnder(third.home)).toEqual([]);
});

test("a teammate fetches the pinned bytes after the tag has moved", async (context) => {
  const reference = `${(await startRegistry(context)).host}/guard:stable`;
  const author = user();
  await author.barbless(["publish", "guard.wasm", reference]);
  await author.barbless(["add", reference, "--project", "--yes"]);
  await author.barbless(["publish", author.inProject("next.wasm", guard({ version: "2.0.0" })), reference]);

  const teammate = makeWorld();
  teammate.inProject(".barbless/hooks.json", readFileSync(projectConfig(author)));
  expect(await teammate.barbless(["fetch"])).toMatchObject(succeeded);
  expect(readFileSync(join(teammate.project, ".barbless", firstHandler(projectConfig(teammate)).module))).toEqual(
    guard(),
  );
});

test("oras pulls what Barbless pushed, in the standard layout, and the other way round", async (context) => {
  const program = needProgram(context, "oras");
  const { host } = await startRegistry(context);
  const world = user();
  const oras = async (...args: string[]) => {
    const result = await run(program, [...args, "--plain-http"], { cwd: world.project, env: world.env });
    expect(result.exitCode, result.stderr).toBe(0);
    return result.stdout;
  };
  await world.barbless(["publish", "guard.wasm", `${host}/ours:1`]);
  await oras("pull", `${host}/ours:1`, "-o", "pulled");
  expect(readFileSync(join(world.project, "pulled/guard.wasm"))).toEqual(guard());
  const digest = `sha256:${sha256(guard())}`;
  expect(JSON.parse(await oras("manifest", "fetch", `${host}/ours:1`))).toMatchObject({
    mediaType: "application/vnd.oci.image.manifest.v1+json",
    config: { mediaType: "application/vnd.wasm.config.v0+json" },
    layers: [{ mediaType: "application/wasm", digest }],
  });
  expect(JSON.parse(await oras("manifest", "fetch-config", `${host}/ours:1`))).toEqual({
    created: expect.stringMatching(/^\d{4}-/),
    architecture: "wasm",
    os: "wasip2",
    layerDigests: [digest],
    component: { imports: ["barbless:hook/types@1.1.0"], exports: ["barbless:hook/handler@1.1.0"] },
  });

  for (const layer of ["guard.wasm:application/wasm", "guard.wasm"]) {
    await oras("push", `${host}/theirs:1`, layer);
    const other = makeWorld();
    await other.barbless(["add", `${host}/theirs:1`, "--yes"]);
    expect(firstHandler(userConfig(other)).sha256).toBe(sha256(guard()));
  }
  await oras("push", `${host}/two:1`, "guard.wasm", "pulled/guard.wasm");
  expect(await world.barbless(["add", `${host}/two:1`, "-y"])).toMatchObject(
    failedWith("no Wasm artifact with one layer"),
  );
});

test("a password comes from Docker's config or from a credential helper", async (context) => {
  const world = user();
  const path = world.inHome("htpasswd", execFileSync(needProgram(context, "htpasswd"), ["-Bbn", "ada", "pass:word"]));
  const { host } = await startRegistry(context, { auth: { htpasswd: { realm: "test", path } } });
  const publish = ["publish", "guard.wasm", `${host}/guard`];
  expect(await world.barbless(publish)).toMatchObject(failedWith(`docker login ${host}`));
  const wrong = await user(host, { username: "ada", password: "hunter2" }).barbless(publish);
  expect(wrong).toMatchObject(failedWith("answered 401"));
  expect(wrong.stderr).not.toContain("hunter2");
  expect(await user(`https://${host}/v2/`).barbless(publish)).toMatchObject(succeeded);

  world.inHome(
    "bin/docker-credential-vault",
    `#!/bin/sh\n[ "$1 $(cat)" = "get ${host}" ] && echo '{"Username":"ada","Secret":"pass:word"}'\n`,
  );
  const env = { PATH: `${join(world.home, "bin")}:${process.env.PATH}`, DOCKER_CONFIG: join(world.home, "docker") };
  for (const config of [{ credsStore: "vault" }, { credsStore: "absent", credHelpers: { [host]: "vault" } }]) {
    world.inHome("docker/config.json", config);
    expect(await world.barbless(["inspect", `${host}/guard`], { env })).toMatchObject(succeeded);
  }
  world.inHome("docker/config.json", { credsStore: "absent" });
  expect(await world.barbless(publish, { env })).toMatchObject(failedWith("docker-credential-absent is not installed"));
});

test("the token flow works over TLS: anyone pulls, and a password or a refresh token pushes", async (context) => {
  const certificate = makeCertificate(context);
  const tokens = await serve(async (request, response) => {
    const query = new URLSearchParams(request.method === "POST" ? await text(request) : request.url.split("?")[1]);
    const isAda = request.headers.authorization === `Basic ${LOGIN}` || query.get("refresh_token") === "lasting";
    const [type, name, actions] = query.get("scope").split(":");
    const access = [{ type, name, actions: isAda ? actions.split(",") : ["pull"] }];
    const header = {
      alg: "RS256",
      typ: "JWT",
      x5c: [new X509Certificate(readFileSync(certificate.cert)).raw.toString("base64")],
    };
    const claims = { iss: "issuer", aud: query.get("service"), exp: Math.floor(Date.now() / 1000) + 300, access };
    const signed = [header, claims].map((part) => Buffer.from(JSON.stringify(part)).toString("base64url")).join(".");
    const token = `${signed}.${sign("sha256", Buffer.from(signed), readFileSync(certificate.key)).toString("base64url")}`;
    response.end(JSON.stringify(request.method === "POST" ? { access_token: token } : { token }));
  }, certificate);
  const { host } = await startRegistry(context, {
    tls: { certificate: certificate.cert, key: certificate.key },
    auth: {
      token: {
        realm: `${tokens.origin}/token`,
        service: "a, registry",
        issuer: "issuer",
        rootcertbundle: certificate.cert,
      },
    },
  });
  const options = { env: { NODE_EXTRA_CA_CERTS: certificate.cert } };
  const publish = ["publish", "guard.wasm", `${host}/team/guard`];
  expect(await user().barbless(publish, options)).toMatchObject(failedWith("who may pull and push"));
  expect(await user(host).barbless(publish, options)).toMatchObject(succeeded);
  expect(await user(host, { identitytoken: "lasting" }).barbless(publish, options)).toMatchObject(succeeded);
  expect(await user().barbless(["add", `${host}/team/guard`, "-y"], options)).toMatchObject(succeeded);
});

/** A registry that wants a password, and has its blobs and uploads served by `elsewhere`. */
function registryBefore(elsewhere: string) {
  return serve((request, response) => {
    if (request.headers.authorization !== `Basic ${LOGIN}`)
      response.writeHead(401, { "www-authenticate": 'Basic realm="x"' }).end();
    else if (request.url.includes("/blobs/"))
      response.writeHead(request.method === "POST" ? 202 : 307, { location: `${elsewhere}/blob` }).end();
    else
      response.end(
        JSON.stringify({ layers: [{ mediaType: "application/wasm", digest: `sha256:${sha256(guard())}`, size: 1 }] }),
      );
  });
}

test("credentials follow neither a redirect nor an upload to another host", async () => {
  const storage = await serve((_, response) => response.end(guard()));
  const { host } = await registryBefore(storage.origin);
  expect(await user(host).barbless(["add", `${host}/guard`, "-y"])).toMatchObject(succeeded);
  expect(await user(host).barbless(["publish", "guard.wasm", `${host}/guard`])).toMatchObject(succeeded);
  expect(storage.requests.map(({ method, headers }) => [method, headers.authorization])).toEqual([
    ["GET", undefined],
    ["PUT", undefined],
    ["PUT", undefined],
  ]);
});

test("a host that was redirected to can't ask for them either", async () => {
  const storage = await serve((_, response) =>
    response.writeHead(401, { "www-authenticate": `Bearer realm="${storage.origin}/token"` }).end(),
  );
  const { host } = await registryBefore(storage.origin);
  expect(await user(host).barbless(["add", `${host}/guard`, "-y"])).toMatchObject(failedWith("answered 401"));
  expect(storage.requests.map(({ url, headers }) => [url, headers.authorization])).toEqual([["/blob", undefined]]);
});

test("an image manifest that is not the one of the reference's digest is refused", async () => {
  const { host } = await registryBefore("");
  expect(await user(host).barbless(["add", `${host}/guard@sha256:${"0".repeat(64)}`, "-y"])).toMatchObject(
    failedWith("has changed or is damaged"),
  );
});

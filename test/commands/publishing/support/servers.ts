import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { createServer as createSecureServer } from "node:https";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished, type TestContext } from "vitest";
import { needProgram } from "../../../support/programs.js";
import { writeFile } from "../../../support/world.js";

type Answer = (request: IncomingMessage, response: ServerResponse) => void;

/** A loopback server for one test, which remembers its requests. */
export async function serve(answer: Answer, certificate?: { key: string; cert: string }) {
  const requests: IncomingMessage[] = [];
  const listener: Answer = (request, response) => {
    requests.push(request);
    answer(request, response);
  };
  const server = certificate
    ? createSecureServer({ key: readFileSync(certificate.key), cert: readFileSync(certificate.cert) }, listener)
    : createServer(listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  const host = `127.0.0.1:${server.address().port}`;
  return { host, origin: `${certificate ? "https" : "http"}://${host}`, requests };
}

/** The files of a new self-signed certificate for 127.0.0.1. */
export function makeCertificate(context: TestContext) {
  const folder = mkdtempSync(join(tmpdir(), "tls-"));
  const files = { key: join(folder, "key.pem"), cert: join(folder, "cert.pem") };
  const subject = ["-subj", "/CN=127.0.0.1", "-addext", "subjectAltName=IP:127.0.0.1"];
  const args = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", ...subject, "-keyout", files.key, "-out", files.cert];
  execFileSync(needProgram(context, "openssl"), args, { stdio: "ignore" });
  return files;
}

/** A real registry on a free loopback port, for one test. */
export async function startRegistry(context: TestContext, { auth, tls }: { auth?: object; tls?: object } = {}) {
  const program = needProgram(context, "docker-registry");
  const folder = mkdtempSync(join(tmpdir(), "registry-"));
  const storage = join(folder, "storage");
  const configAt = (addr: string) =>
    writeFile(join(folder, "config.yml"), {
      version: "0.1",
      storage: { filesystem: { rootdirectory: storage } },
      http: { addr, tls },
      auth,
    });
  const child = spawn(program, ["serve", configAt("127.0.0.1:0")], { stdio: ["ignore", "ignore", "pipe"] });
  onTestFinished(() => void child.kill("SIGKILL"));
  const host = await new Promise<string>((resolve, reject) => {
    let log = "";
    child.stderr.on("data", (text) => {
      log += text;
      const address = /listening on (127\.0\.0\.1:\d+)/.exec(log)?.[1];
      if (address) resolve(address);
    });
    child.on("exit", () => reject(new Error(log)));
  });
  const blobFile = (hex: string) => join(storage, "docker/registry/v2/blobs/sha256", hex.slice(0, 2), hex, "data");
  return { host, blobFile, configAt };
}

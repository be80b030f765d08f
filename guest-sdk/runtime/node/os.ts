import { variables } from "../environment.js";
import { missing } from "./missing.js";
import { env } from "./variables.js";

declare const BUILDER: { platform: string; arch: string };

const homedir = (): string => variables().HOME ?? "/";

/** Scripts put such a fact in a log line, so they get a stand-in, and the user is told. */
const standIn =
  <Value>(name: string, value: Value) =>
  (): Value =>
    missing(`os.${name}`) && value;

export default {
  EOL: "\n",
  devNull: "/dev/null",
  homedir,
  tmpdir: (): string => variables().TMPDIR ?? "/tmp",
  platform: (): string => BUILDER.platform,
  arch: (): string => BUILDER.arch,
  type: (): string => (BUILDER.platform === "darwin" ? "Darwin" : "Linux"),
  endianness: (): string => "LE",
  availableParallelism: (): number => 1,
  userInfo: (): object => ({ username: env.USER ?? "user", homedir: homedir(), uid: -1, gid: -1, shell: null }),
  hostname: standIn("hostname", "localhost"),
  release: standIn("release", ""),
  cpus: standIn("cpus", []),
};

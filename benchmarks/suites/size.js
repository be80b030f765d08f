import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { built, repoFile } from "../contenders.js";
import { reportFigure } from "../measure.js";

const megabytes = (bytes) => `${(bytes / 1e6).toFixed(bytes < 1e7 ? 2 : 0)} MB`;

/** npm makes esbuild's program a second link to one file. */
const counted = new Set();
const onDisk = ({ ino, size }) => (!counted.has(ino) && counted.add(ino) ? size : 0);

/** Without the packages nested in it, which the lock lists by themselves. */
function sizeOf(folder) {
  let bytes = 0;
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (entry.isFile()) bytes += onDisk(statSync(join(folder, entry.name)));
    else if (entry.isDirectory() && entry.name !== "node_modules") bytes += sizeOf(join(folder, entry.name));
  }
  return bytes;
}

const packed = execFileSync("npm", ["pack", "--dry-run", "--json", "--ignore-scripts"], {
  cwd: repoFile(""),
  stdio: "pipe",
});
const [{ unpackedSize }] = JSON.parse(packed);
const { packages } = JSON.parse(readFileSync(repoFile("package-lock.json"), "utf8"));
const dependencies = Object.entries(packages)
  .filter(([path, { dev }]) => path !== "" && !dev && existsSync(repoFile(path)))
  .reduce((bytes, [path]) => bytes + sizeOf(repoFile(path)), 0);

reportFigure(
  "Installed size",
  `${megabytes(unpackedSize + dependencies)}, of which Barbless is ${megabytes(unpackedSize)}`,
);
reportFigure("A built TypeScript hook", megabytes(statSync(built()).size));

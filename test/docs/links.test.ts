import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { repoFile } from "../support/world.js";

const PAGES = ["README.md", "CHANGELOG.md", ...readdirSync(repoFile("docs")).map((name) => `docs/${name}`)].filter(
  (path) => path.endsWith(".md"),
);
const prose = (path: string) => readFileSync(repoFile(path), "utf8").replace(/^```[\s\S]*?^```/gm, "");
const anchorsOf = (path: string) =>
  prose(path)
    .match(/(?<=^#+ ).*/gm)
    ?.map((title) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );

test.for(PAGES)("each link and each path in %s leads somewhere", (page) => {
  const text = prose(page);
  const links = [...text.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)].filter(([, file, anchor]) => {
    const target = file ? join(dirname(page), file) : page;
    return !existsSync(repoFile(target)) || (anchor && !anchorsOf(target)?.includes(anchor));
  });
  const tests = (text.match(/(?<=`)[\w/-]+\.test\.ts(?=`)/g) ?? []).map((path) => `test/${path}`);
  const sources = page.endsWith("architecture.md") ? (text.match(/(?<=`)src\/[\w./-]+(?=`)/g) ?? []) : [];
  const missing = [...tests, ...sources].filter((path) => !existsSync(repoFile(path)));
  expect([...links.map(([link]) => link), ...missing]).toEqual([]);
});

import { readFileSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { drawChart } from "./chart.js";

const docs = (name) => new URL(`../docs/${name}`, import.meta.url);
const FIGURES = /(<!-- figures -->\n).*(<!-- \/figures -->)/s;

const rounded = (value) => Number(value.toPrecision(3)).toLocaleString("en", { maximumFractionDigits: 3 });

export function duration(ms) {
  if (ms < 1) return `${rounded(ms * 1000)} µs`;
  return ms < 1000 ? `${rounded(ms)} ms` : `${rounded(ms / 1000)} s`;
}

export function printRow(row) {
  if (row.figure) {
    console.log(`${row.work}: ${row.figure}`);
  } else {
    const [work, p50, p99, beside, baseline, ratio] = cellsOf(row);
    console.log(`${work}: p50 ${p50}, p99 ${p99}\n    ${beside}: p50 ${baseline}; ${ratio}`);
  }
  return row;
}

export function writeDocs(rows) {
  const ratios = rows.filter((row) => !row.figure);
  const figures = rows.filter((row) => row.figure).map(({ work, figure }) => [work, figure]);
  const text = [
    `Measured with Node ${process.versions.node} on ${process.platform}, ${availableParallelism()} cores of ${cpus()[0].model}.`,
    "![Time for one event, through Barbless and as spawned scripts](performance.svg)",
    table(["Work", "p50", "p99", "Beside", "Its p50", "Ratio at p50"], ratios.map(cellsOf)),
    table(["Measure", "Result"], figures),
  ].join("\n\n");
  const page = readFileSync(docs("performance.md"), "utf8");
  writeFileSync(
    docs("performance.md"),
    page.replace(FIGURES, (_, start, end) => `${start}${text}\n${end}`),
  );
  const bars = ratios.filter(({ charted }) => charted);
  writeFileSync(docs("performance.svg"), drawChart(bars, duration));
}

function cellsOf({ work, ours, beside, baseline }) {
  const share = ours.p50 / baseline.p50;
  const ratio = share > 1 ? `${rounded(share)} times its time` : `${rounded(1 / share)} times as fast`;
  return [work, duration(ours.p50), duration(ours.p99), beside, duration(baseline.p50), ratio];
}

function table(head, rows) {
  return [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

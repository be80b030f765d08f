const WIDTH = 760;
const LEFT = 16;
const BAR_SPAN = 620;
const TOP = 44;
const ROW = 62;
const SERIES = { ours: ["Barbless", "#1f6feb"], baseline: ["Spawned Node", "#8c959f"] };

/** Pairs of bars as SVG. Each pair has its own linear scale, so that the lengths show the ratio. */
export function drawChart(rows, duration) {
  const text = (x, y, content) =>
    `<text x="${x}" y="${y}">${content.replace(/[&<]/g, (c) => `&#${c.charCodeAt(0)};`)}</text>`;
  const box = (x, y, width, colour) =>
    `<rect x="${x}" y="${y}" width="${width.toFixed(1)}" height="13" fill="${colour}"/>`;

  const legend = Object.values(SERIES).flatMap(([name, colour], index) => [
    box(LEFT + 110 * index, 14, 13, colour),
    text(LEFT + 110 * index + 19, 25, name),
  ]);
  const bars = rows.flatMap((row, index) => {
    const y = TOP + ROW * index;
    const longest = Math.max(row.ours.p50, row.baseline.p50);
    const pair = Object.entries(SERIES).flatMap(([key, [, colour]], place) => {
      const width = (BAR_SPAN * row[key].p50) / longest;
      const top = y + 18 + 16 * place;
      return [box(LEFT, top, width, colour), text(Math.round(LEFT + width + 6), top + 11, duration(row[key].p50))];
    });
    return [text(LEFT, y + 12, row.work.replaceAll("`", "")), ...pair];
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${TOP + ROW * rows.length}" font-family="sans-serif" font-size="13" fill="#1f2328">`,
    '<rect width="100%" height="100%" fill="#fff"/>',
    ...legend,
    ...bars,
    "</svg>\n",
  ].join("\n");
}

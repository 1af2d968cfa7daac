export interface PlotPoint {
  x: number;
  y: number;
  /** An interval, drawn as a bar through the point. */
  range?: [number, number];
}

export interface Plot {
  title: string;
  xLabel: string;
  yLabel: string;
  series: Record<string, PlotPoint[]>;
}

const AREA = { left: 60, right: 500, top: 40, bottom: 310 };
const COLOURS = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9', '#555555'];

/** Round values from zero to at least `largest`. */
function ticksTo(largest: number): number[] {
  const power = 10 ** Math.floor(Math.log10((largest || 1) / 5));
  const step = [1, 2, 5, 10].map((factor) => factor * power).find((size) => size * 5 >= largest)!;
  return Array.from({ length: Math.max(1, Math.ceil(largest / step)) + 1 }, (_, tick) =>
    Number((tick * step).toPrecision(3)),
  );
}

/** As SVG. The labels are the caller's own words, and are not escaped. */
export function linePlot({ title, xLabel, yLabel, series }: Plot): string {
  const { left, right, top, bottom } = AREA;
  const points = Object.values(series).flat();
  const xTicks = ticksTo(Math.max(...points.map(({ x }) => x)));
  const yTicks = ticksTo(Math.max(...points.map(({ y, range }) => range?.[1] ?? y)));
  const across = (x: number): number => Math.round(left + ((right - left) * x) / xTicks.at(-1)!);
  const up = (y: number): number => Math.round(bottom - ((bottom - top) * y) / yTicks.at(-1)!);
  const text = (x: number, y: number, words: string | number, more = 'text-anchor="middle"'): string =>
    `<text x="${x}" y="${y}" ${more}>${words}</text>`;

  const lines = Object.entries(series).flatMap(([name, line], index) => [
    `<g fill="${COLOURS[index]}" stroke="${COLOURS[index]}">`,
    `<polyline fill="none" stroke-width="2" points="${line.map(({ x, y }) => `${across(x)},${up(y)}`).join(' ')}"/>`,
    ...line.map(
      ({ x, y, range = [y, y] }) =>
        `<circle cx="${across(x)}" cy="${up(y)}" r="3"/><path d="M${across(x)} ${up(range[0])}V${up(range[1])}"/>`,
    ),
    `${text(right + 16, top + 10 + 20 * index, name, 'stroke="none"')}</g>`,
  ]);
  return [
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 720 360" font-family="sans-serif" font-size="13">',
    '<rect width="720" height="360" fill="white"/>',
    text(left, 22, title, 'font-weight="bold"'),
    ...yTicks.map(
      (y) =>
        `<path d="M${left} ${up(y)}H${right}" stroke="#ddd"/>${text(left - 8, up(y) + 4, y, 'text-anchor="end"')}`,
    ),
    ...xTicks.map((x) => text(across(x), bottom + 18, x)),
    text((left + right) / 2, bottom + 40, xLabel),
    text(-(top + bottom) / 2, 18, yLabel, 'text-anchor="middle" transform="rotate(-90)"'),
    ...lines,
    '</svg>\n',
  ].join('\n');
}

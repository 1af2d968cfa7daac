import { estimate, linePlot, nGrams, type PlotPoint } from '#training';

function repeatedShare(summaries: string[], n: number): PlotPoint {
  const grams = summaries.map((summary) => nGrams(summary, n));
  const { mean, low, high } = estimate(
    grams.map((all) => 100 * (all.length - new Set(all).size)),
    grams.map(({ length }) => length),
  );
  return { x: n, y: mean, range: [low, high] };
}

/** Figure 2, as SVG. */
export function plotRepeats(systems: Record<string, string[]>): string {
  const series = Object.entries(systems).map(
    ([name, summaries]) => [name, [1, 2, 3, 4].map((n) => repeatedShare(summaries, n))] as const,
  );
  return linePlot({
    title: 'Character n-grams that repeat within a summary',
    xLabel: 'n',
    yLabel: 'repeated, % (95% intervals)',
    series: Object.fromEntries(series),
  });
}

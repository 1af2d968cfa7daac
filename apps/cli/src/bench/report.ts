function* figures(value: unknown, path: string): Generator<string> {
  if (typeof value !== 'object' || value === null) yield `${path.padEnd(52)}${String(value)}`;
  else for (const [key, inner] of Object.entries(value)) yield* figures(inner, path ? `${path}.${key}` : key);
}

/** As JSON, or as a line for each figure. */
export function printReport(report: object, json: boolean): void {
  console.log(json ? JSON.stringify(report) : [...figures(report, '')].join('\n'));
}

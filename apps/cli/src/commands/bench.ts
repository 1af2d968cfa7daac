import type { Command } from 'commander';
import { z } from 'zod';
import { printReport } from '../bench/report.js';
import { clientSettings } from '../client-settings.js';
import { defineCommand, switchSetting } from '#platform/settings';
import { modelSettings } from '#summarize/settings';

const count = z.coerce.number().int().positive();
const benchSettings = {
  ...modelSettings,
  peer: z
    .string()
    .optional()
    .meta({ value: 'python', description: 'also time CTranslate2, with this Python that has it' }),
  rounds: count
    .default(3)
    .meta({ value: 'n', description: 'interleaved rounds, of which the median counts' }),
  server: z.url().optional().meta({
    value: 'url',
    description:
      'time the pipeline on this server, which keeps the posts, instead of a temporary embedded one',
  }),
  token: clientSettings.token,
  plot: z
    .string()
    .optional()
    .meta({ value: 'file', description: 'also measure latency against load, and draw it in this SVG file' }),
  soak: count.min(100).optional().meta({
    value: 'posts',
    description: 'also send this many posts, and compare time and memory with those at a tenth of them',
  }),
  json: switchSetting('print JSON'),
};
export type BenchSettings = z.output<z.ZodObject<typeof benchSettings>>;

export function addBenchCommand(program: Command, name = 'bench'): void {
  defineCommand(program, {
    usage: `${name} <file>`,
    description: "time the engine and the whole pipeline on a file's posts",
    settings: benchSettings,
    async run(settings, [file]) {
      const report = await (await import('../bench/bench.js')).bench(file, settings);
      printReport(report, settings.json);
    },
  });
}

import type { Command } from 'commander';
import { defineCommand } from '#platform/settings';
import { printReport } from '../bench/report.js';
import { benchSettings } from '../bench/settings.js';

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

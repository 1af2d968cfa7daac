import { availableParallelism } from 'node:os';
import type { Command } from 'commander';
import { z } from 'zod';
import { defineCommand, switchSetting } from '#platform/settings';
import { modelSettings } from '#summarize/settings';

export function addEvalCommand(program: Command): void {
  defineCommand(program, {
    usage: 'eval <file>',
    description:
      'score a model on {"text", "summary"} JSON Lines or an LCSTS PART file, beside the first 30 characters',
    settings: {
      ...modelSettings,
      search: z.array(z.string()).default([]).meta({
        value: 'name=value',
        repeatable: true,
        description: "a setting of config.json's `search` to try, such as wordBeam=false or minLength=12",
      }),
      mask: z.stringbool().optional().meta({
        value: 'true|false',
        description: "whether only keywords can be copied as words, in place of the model's choice",
      }),
      threads: z.coerce
        .number()
        .int()
        .positive()
        .default(availableParallelism())
        .meta({ value: 'n', description: 'CPU threads' }),
      json: switchSetting('print JSON'),
    },
    async run({ json, search, ...settings }, [file]) {
      const [{ evaluate, formatEstimate, readPairs }, { parseSearchSettings }] = [
        await import('#training'),
        await import('#lccn'),
      ];
      const report = await evaluate(await readPairs(file), {
        ...settings,
        search: parseSearchSettings(search),
      });
      if (json) return console.log(JSON.stringify(report));

      console.log(`${report.modelVersion} on ${report.pairs} pairs, with 95% intervals\n`);
      const row = (cells: string[]): void =>
        console.log(
          cells
            .map((cell, column) => cell.padEnd(column ? 22 : 12))
            .join('')
            .trimEnd(),
        );
      row(['', 'ROUGE-1', 'ROUGE-2', 'ROUGE-L']);
      for (const [name, scores] of Object.entries({
        model: report.model,
        'lead-30': report.lead30,
        difference: report.difference,
      })) {
        row([name, ...Object.values(scores).map(formatEstimate)]);
      }
      const faults = Object.entries(report.faults).map(([fault, count]) => `${fault} ${count}`);
      console.log(`\nmean length ${report.meanLength}; summaries with a fault: ${faults.join(', ')}`);
    },
  });
}

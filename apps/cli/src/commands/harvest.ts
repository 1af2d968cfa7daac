import type { Command } from 'commander';
import { z } from 'zod';
import { type ReaderSettings, readerSettings } from '#posts/settings';
import { type StoreSettings, storeSettings } from '#store/settings';
import { defineCommand, switchSetting } from '#platform/settings';

async function* fileTexts(files: string[], settings: ReaderSettings): AsyncGenerator<string> {
  const report = new (await import('#posts')).ReadReport();
  for await (const { post } of report.read(files, settings)) yield post.text;
  if (report.rejected + report.faults.length > 0) process.exitCode = 1;
}

async function* storedTexts(settings: StoreSettings): AsyncGenerator<string> {
  const { queryReadOnly } = await import('#store');
  for await (const { rows } of queryReadOnly(
    settings,
    'select text from summaries order by source, post_id',
  )) {
    for (const [text] of rows) yield text as string;
  }
}

export function addHarvestCommand(program: Command): void {
  defineCommand(program, {
    usage: 'harvest [file...]',
    description:
      'turn the 【headline】body posts of files, or else of the database, into training and validation pairs',
    settings: {
      out: z.string('required').meta({ value: 'dir', description: 'folder for train.jsonl and valid.jsonl' }),
      validShare: z.coerce
        .number()
        .min(0)
        .max(1)
        .default(0.1)
        .meta({ value: 'share', description: 'share of the pairs kept for validation' }),
      json: switchSetting('print JSON'),
      ...storeSettings,
      ...readerSettings,
    },
    async run(settings, files) {
      const { harvest } = await import('#training');
      const texts = files.length > 0 ? fileTexts(files, settings) : storedTexts(settings);
      const report = await harvest(texts, settings.out, settings.validShare);
      const { posts, train, valid, withoutHeadline, unfit, duplicates } = report;
      const left = `left out: ${withoutHeadline} without a headline, ${unfit} unfit, ${duplicates} duplicates`;
      console.log(
        settings.json
          ? JSON.stringify(report)
          : `${posts} posts gave ${train} training and ${valid} validation pairs in ${settings.out}; ${left}`,
      );
    },
  });
}

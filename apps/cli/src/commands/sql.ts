import type { Command } from 'commander';
import { z } from 'zod';
import { defineCommand, switchSetting } from '#platform/settings';
import { storeSettings } from '#store/settings';

export function addSqlCommand(program: Command): void {
  const command = defineCommand(program, {
    usage: 'sql [query]',
    description: 'run one read-only query, given here or on stdin, with the server running or not',
    settings: {
      ...storeSettings,
      format: z.enum(['table', 'json', 'jsonl', 'csv', 'plain-csv']).default('table').meta({
        value: 'name',
        description: 'table, json, jsonl, csv that Excel opens intact, or plain-csv for a program',
      }),
      json: switchSetting('the same as --format json'),
    },
    async run(settings, [query]) {
      const { printQuery, readQuery } = await import('../operate/sql.js');
      await printQuery(settings, await readQuery(query), settings.json ? 'json' : settings.format);
    },
  });
  // A query that starts with a comment would pass for a flag.
  const parseOptions = command.parseOptions.bind(command);
  command.parseOptions = (args) =>
    parseOptions(args.map((arg) => (/^--.*[\r\n]/.test(arg) ? ` ${arg}` : arg)));
}

import type { Command } from 'commander';
import { readerSettings } from '#posts/settings';
import { clientSettings } from '../client-settings.js';
import { defineCommand, switchSetting } from '#platform/settings';
import { modelSettings } from '#summarize/settings';

export function addFileCommands(program: Command): void {
  defineCommand(program, {
    usage: 'import <file...>',
    description:
      'send the posts of CSV, Excel, JSON, JSON Lines or text files (- for standard input) to a server',
    settings: {
      ...clientSettings,
      wait: switchSetting('return only when each post is stored or dead'),
      dryRun: switchSetting('show how each file would be read, and send nothing'),
      replace: switchSetting('let a file replace stored posts wholesale with unlike texts'),
      json: switchSetting('print JSON'),
      ...readerSettings,
    },
    async run(settings, files) {
      const run = settings.dryRun
        ? (await import('../files/preview-files.js')).previewFiles
        : (await import('../files/import-files.js')).importFiles;
      if (!(await run(files, settings))) process.exitCode = 1;
    },
  });

  defineCommand(program, {
    usage: 'summarize <file...>',
    description: 'print one JSON line for each post of the files (- for standard input), with no server',
    settings: { ...modelSettings, ...readerSettings },
    async run(settings, files) {
      const { summarizeFiles } = await import('../files/summarize-files.js');
      if (!(await summarizeFiles(files, settings))) process.exitCode = 1;
    },
  });
}

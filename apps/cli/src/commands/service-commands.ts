import type { Command } from 'commander';
import { z } from 'zod';
import { clientSettings } from '../client-settings.js';
import { defineCommand, switchSetting } from '#platform/settings';
import { addDeleteCommand } from './delete.js';

const operatorSettings = { ...clientSettings, json: switchSetting('print JSON') };
const text = (value: string, description: string): z.ZodOptional<z.ZodString> =>
  z.string().min(1).optional().meta({ value, description });
const replayNumber = (description: string): z.ZodType<number | undefined> =>
  z.coerce
    .number('expected the number of a replay')
    .int()
    .positive()
    .optional()
    .meta({ value: 'n', description });

export function addServiceCommands(program: Command): void {
  defineCommand(program, {
    usage: 'status',
    description: 'show the counts of posts, the lag of each stage, replays and the health of feeds',
    settings: operatorSettings,
    run: async (settings) => (await import('../operate/status.js')).printStatus(settings),
  });

  defineCommand(program, {
    usage: 'replay',
    description: 'summarize history again: the stored posts, or a Kafka topic',
    settings: {
      hashtag: text('tag', 'only posts with this hashtag'),
      kafkaTopic: text('topic', 'read this topic, such as zhaiyao.posts, in place of the stored posts'),
      from: text(
        'time',
        "from this time on (Beijing time unless it has a zone): a post's date, or a message's time",
      ),
      to: text('time', 'up to, and not including, this time'),
      model: text(
        'dir',
        "model folder, in place of the summarizers' own; they must find it at the same path",
      ),
      trial: switchSetting('add rows to summary_versions, and leave what readers see as it is'),
      wait: switchSetting('show progress until the replay is done'),
      pause: replayNumber('pause this replay'),
      resume: replayNumber('go on with this replay'),
      cancel: replayNumber('end this replay for good'),
      ...operatorSettings,
    },
    run: async (settings) => (await import('../operate/replay.js')).replay(settings),
  });

  addDeleteCommand(program);

  const deadLetters = program
    .command('dead-letters')
    .description('see what failed and why, send it again, or delete it');
  defineCommand(deadLetters, {
    usage: 'list',
    description: 'show the dead letters, oldest first',
    settings: {
      limit: z.coerce
        .number()
        .int()
        .positive()
        .default(1000)
        .meta({ value: 'n', description: 'the most to show' }),
      ...operatorSettings,
    },
    run: async (settings) => (await import('../operate/dead-letters.js')).listDeadLetters(settings),
  });
  defineCommand(deadLetters, {
    usage: 'retry [id...]',
    description: 'send these dead letters, or all, through the pipeline again',
    settings: operatorSettings,
    run: async (settings, ids) =>
      (await import('../operate/dead-letters.js')).retryDeadLetters(settings, ids),
  });
  defineCommand(deadLetters, {
    usage: 'delete [id...]',
    description: 'delete these dead letters for good',
    settings: { all: switchSetting('delete every dead letter'), ...operatorSettings },
    run: async (settings, ids) =>
      (await import('../operate/dead-letters.js')).deleteDeadLetters(settings, ids),
  });
}

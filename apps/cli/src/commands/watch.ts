import type { Command } from 'commander';
import { z } from 'zod';
import { BRIEF_FORMATS, LANGUAGES } from '#contracts';
import { defineCommand, switchSetting } from '#platform/settings';
import { clientSettings } from '../client-settings.js';

const operatorSettings = { ...clientSettings, json: switchSetting('print JSON') };
const text = (value: string, description: string): z.ZodOptional<z.ZodString> =>
  z.string().min(1).optional().meta({ value, description });
const language = z
  .enum(LANGUAGES)
  .optional()
  .meta({ value: 'code', description: 'zh or en, for the words around the posts' });

export function addWatchCommands(program: Command): void {
  const watch = program.command('watch').description('be told of new stories that match a query');
  defineCommand(watch, {
    usage: 'add <name> <query...>',
    description:
      'save a query such as "(地铁 OR 公交) -kind:advert", which alerts from now on; put -- before one that starts with -',
    settings: {
      channel: z.array(z.string()).default([]).meta({
        value: 'name',
        repeatable: true,
        // ZHAIYAO_CHANNEL holds the server's addresses.
        env: 'ZHAIYAO_WATCH_CHANNEL',
        description: 'a channel that the server was started with; every watch also has an RSS feed',
      }),
      brief: text('HH:MM', 'also send a brief each day at this time, in Beijing'),
      language,
      replace: switchSetting('change the watch of this name, if there is one'),
      ...operatorSettings,
    },
    run: async (settings, [name, ...words]) =>
      (await import('../operate/watches.js')).addWatch(settings, name, words.join(' ')),
  });
  defineCommand(watch, {
    usage: 'list',
    description: 'show the watches, and the health of the channels',
    settings: operatorSettings,
    run: async (settings) => (await import('../operate/watches.js')).listWatches(settings),
  });
  defineCommand(watch, {
    usage: 'test <name>',
    description: "send a test message to each of a watch's channels",
    settings: operatorSettings,
    run: async (settings, [name]) => (await import('../operate/watches.js')).testWatch(settings, name),
  });
  defineCommand(watch, {
    usage: 'remove <name>',
    description: 'remove a watch with its alerts, sent or not',
    settings: operatorSettings,
    run: async (settings, [name]) => (await import('../operate/watches.js')).removeWatch(settings, name),
  });

  defineCommand(program, {
    usage: 'brief',
    description: 'print the top stories of a period, by default the last 24 hours',
    settings: {
      watch: text('name', 'only posts that match this watch'),
      query: text('query', 'only posts that match this'),
      from: text('time', 'from this time on (Beijing time unless it has a zone)'),
      to: text('time', 'up to, and not including, this time'),
      limit: text('n', 'the most stories, in place of 10'),
      format: z
        .enum(BRIEF_FORMATS)
        .default('md')
        .meta({ value: 'name', env: 'ZHAIYAO_BRIEF_FORMAT', description: 'md, html or json' }),
      language,
      ...clientSettings,
    },
    run: async (settings) => (await import('../operate/brief.js')).printBrief(settings),
  });
}

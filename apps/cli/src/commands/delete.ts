import type { Command } from 'commander';
import { z } from 'zod';
import { defineCommand, switchSetting } from '#platform/settings';
import { clientSettings } from '../client-settings.js';

/** A variable that is set for `import` or `replay` must not become a filter here. */
const filter = (name: string, value: string, description: string): z.ZodOptional<z.ZodString> =>
  z
    .string()
    .trim()
    .min(1)
    .optional()
    .meta({ value, description, env: `ZHAIYAO_DELETE_${name}` });

export function addDeleteCommand(program: Command): void {
  defineCommand(program, {
    usage: 'delete',
    description: 'count the posts that match every filter or, with --yes, delete them for good',
    settings: {
      id: z.array(z.string().min(1)).default([]).meta({
        value: 'id',
        repeatable: true,
        description: 'a post with this id; may be repeated',
        env: 'ZHAIYAO_DELETE_ID',
      }),
      source: filter('SOURCE', 'name', 'posts of this source'),
      author: filter('AUTHOR', 'name', 'posts by this author'),
      from: filter(
        'FROM',
        'time',
        'posts dated from this time on (Beijing time unless it has a zone); an undated post goes by when it was accepted',
      ),
      to: filter('TO', 'time', 'posts dated before this time'),
      yes: switchSetting('delete them'),
      undo: switchSetting('let deleted posts be sent again; it restores nothing'),
      all: switchSetting('with --undo, every deleted post'),
      ...clientSettings,
      json: switchSetting('print JSON'),
    },
    run: async (settings) => (await import('../operate/delete.js')).deletePosts(settings),
  });
}

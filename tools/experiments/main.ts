import { writeFile } from 'node:fs/promises';
import { Command } from 'commander';
import { z } from 'zod';
import { defineCommand } from '#apps/cli/src/define-command.js';
import { ReadReport } from '#posts';
import type { SelectedPost, SelectorName, SummarizerSettings } from '#summary';
import {
  countFaults,
  lead30,
  type Pair,
  readCorpusFile,
  readPairs,
  selectPosts,
  summarizePosts,
} from '#training';
import { BASELINES, trainBaseline } from './baselines.js';
import { compare } from './comparison.js';
import { copiedWords } from './copied-words.js';
import { table } from './markdown.js';
import { plotRepeats } from './repeats.js';

type Systems = Record<string, string[]>;
const RUNTIME = { engine: 'onnx' as const, device: 'cpu' as const, threads: 1, pkuseg: [] };
/** The paper's search: no rules, and no reward for salience. */
const AS_THE_PAPER = { rules: false, salience: 0 } as const;

const select = (texts: string[], selector: SelectorName): Promise<SelectedPost[]> =>
  selectPosts(texts, { ...RUNTIME, selector });

async function summariesOf(posts: SelectedPost[], settings: Partial<SummarizerSettings>): Promise<string[]> {
  return (await summarizePosts(posts, { ...RUNTIME, ...settings })).map(({ summary }) => summary);
}

async function bundledModel(pairs: Pair[]): Promise<{ variants: Systems; keywords: Systems }> {
  const texts = pairs.map(({ text }) => text);
  const posts = {
    bert: await select(texts, 'bert'),
    encoder: await select(texts, 'encoder'),
    tfidf: await select(texts, 'tfidf'),
  };
  const results = await summarizePosts(posts.encoder, RUNTIME);
  const variants: Systems = {
    'default settings': results.map(({ summary }) => summary),
    'without the word beam': await summariesOf(posts.encoder, { search: { wordBeam: false } }),
    'without the rules': await summariesOf(posts.encoder, { search: { rules: false } }),
    'without salience': await summariesOf(posts.encoder, { search: { salience: 0 } }),
    'without either': await summariesOf(posts.encoder, { search: AS_THE_PAPER }),
  };
  const keywords: Systems = {};
  for (const [selector, selected] of Object.entries(posts)) {
    variants[`masked by ${selector}`] = await summariesOf(selected, { mask: true });
    keywords[selector] = selected.map(({ lattice, keywords }, post) => {
      const words = selector === 'encoder' ? results[post].keywords : keywords.map(({ word }) => word);
      return words.toSorted((a, b) => lattice.text.indexOf(a) - lattice.text.indexOf(b)).join('');
    });
  }
  return { variants: { ...variants, 'lead-30': texts.map(lead30) }, keywords };
}

async function faultsOnFeed(file: string): Promise<string> {
  const texts: string[] = [];
  for await (const { post } of new ReadReport().read([file], {})) texts.push(post.text);
  const posts = await select(texts, 'encoder');
  const count = async (rules: boolean): Promise<Record<string, number>> =>
    countFaults(await summarizePosts(posts, { ...RUNTIME, search: { rules } }), texts);
  const [kept, ignored] = [await count(true), await count(false)];
  const rows = Object.keys(kept).map((fault) => [fault, String(kept[fault]), String(ignored[fault])]);
  const summarized = posts.filter(({ method }) => method === 'lccn').length;
  return table(
    `Faults in ${summarized} summaries of ${texts.length} posts`,
    ['fault', 'with the rules', 'without'],
    rows,
  );
}

const program = new Command('npm run');
defineCommand(program, {
  usage: 'experiments <training-file...>',
  description: "measure the paper's Tables I, III and IV and its Figure 2; Table I is of the first file",
  settings: {
    test: z.string('required').meta({ value: 'file', description: 'pairs to score on' }),
    feed: z.string().optional().meta({ value: 'file', description: 'posts on which to count faults' }),
    pairs: z.coerce
      .number()
      .int()
      .positive()
      .default(8000)
      .meta({ value: 'n', description: 'training budget of each baseline' }),
    out: z
      .string()
      .default('runs/baselines')
      .meta({ value: 'dir', description: 'where the baselines are kept' }),
    plot: z
      .string()
      .default('docs/repeats.svg')
      .meta({ value: 'file', description: 'where Figure 2 is drawn' }),
  },
  async run(settings, files) {
    const pairs = await readPairs(settings.test);
    console.log(await copiedWords((await readCorpusFile(files[0])).pairs.sample(10_000)));

    const posts = await select(
      pairs.map(({ text }) => text),
      'none',
    );
    const baselines: Systems = {};
    for (const [name, architecture] of Object.entries(BASELINES)) {
      const model = trainBaseline(architecture, files, settings.pairs, settings.out);
      baselines[name] = await summariesOf(posts, { model, search: AS_THE_PAPER });
    }
    console.log(compare(`Table III, after ${settings.pairs} pairs each`, baselines, pairs));

    const { variants, keywords } = await bundledModel(pairs);
    console.log(compare('Table III, the bundled model', variants, pairs));
    console.log(compare('Table IV', keywords, pairs));
    const bundled = {
      'bundled, no rules': variants['without either'],
      bundled: variants['default settings'],
    };
    await writeFile(
      settings.plot,
      plotRepeats({ ...baselines, ...bundled, references: pairs.map(({ summary }) => summary) }),
    );
    if (settings.feed) console.log(await faultsOnFeed(settings.feed));
  },
});
await program.parseAsync();

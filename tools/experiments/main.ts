import { readFile, writeFile } from 'node:fs/promises';
import { Command } from 'commander';
import { z } from 'zod';
import { defineCommand } from '#platform/settings';
import {
  BUNDLED_MODELS,
  type SelectedPost,
  type SelectorName,
  type SummarizerSettings,
  type WithText,
} from '#summarize';
import {
  lead30,
  type Pair,
  readCorpusFile,
  readPairs,
  selectPosts,
  summarizePosts,
  type Written,
} from '#training';
import { BASELINES, trainBaseline } from './baselines.js';
import { compare } from './comparison.js';
import { copiedWords } from './copied-words.js';
import { faultTable } from './fault-table.js';
import { plotRepeats } from './repeats.js';

type Systems = Record<string, string[]>;
const RUNTIME = {
  engine: 'onnx' as const,
  device: 'cpu' as const,
  threads: 1,
  pkuseg: [],
  model: BUNDLED_MODELS.free,
};
/** The paper's search: no rules, and no reward for salience. */
const AS_THE_PAPER = { rules: false, salience: 0 } as const;

const select = (texts: string[], selector: SelectorName): Promise<WithText<SelectedPost>[]> =>
  selectPosts(texts, { ...RUNTIME, selector });

async function summariesOf(
  posts: WithText<SelectedPost>[],
  settings: Partial<SummarizerSettings>,
): Promise<string[]> {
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

const program = new Command('npm run');
defineCommand(program, {
  usage: 'experiments <training-file...>',
  description: "measure the paper's Tables I, III and IV and its Figure 2; Table I is of the first file",
  settings: {
    test: z.string('required').meta({ value: 'file', description: 'pairs to score on' }),
    pairs: z.coerce
      .number()
      .int()
      .positive()
      .default(4000)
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
    const written = (name: string): Written[] =>
      variants[name].map((summary, post) => ({
        summary,
        text: pairs[post].text,
        method: posts[post].method,
      }));
    console.log(
      faultTable({ 'with the rules': written('default settings'), without: written('without the rules') }),
    );
  },
});
defineCommand(program, {
  usage: 'faults <file>',
  description:
    'count the faults in the output of `zhaiyao sql "select text, summary, method from summaries" --format json`',
  settings: {},
  async run(_, [file]) {
    console.log(faultTable({ summaries: JSON.parse(await readFile(file, 'utf8')) as Written[] }));
  },
});
await program.parseAsync();

import { basename, resolve } from 'node:path';
import { lengthOf, type Segmenter } from './lattice.js';

export interface SegmenterSettings {
  /** PKUSEG model folders, or folders of them. */
  pkuseg: string[];
}

async function jiebaSegmenters(): Promise<Segmenter[]> {
  const [{ Jieba }, { dict }] = await Promise.all([
    import('@node-rs/jieba'),
    import('@node-rs/jieba/dict.js'),
  ]);
  const jieba = Jieba.withDict(dict);
  return [
    {
      name: 'jieba-hmm',
      cut: (text) => jieba.cut(text, true),
      tag: (text) => jieba.tag(text, true).map(({ word, tag }) => [lengthOf(word), tag]),
    },
    { name: 'jieba', cut: (text) => jieba.cut(text, false) },
  ];
}

function icuSegmenter(): Segmenter {
  const icu = new Intl.Segmenter('zh', { granularity: 'word' });
  return { name: 'icu', cut: (text) => Array.from(icu.segment(text), ({ segment }) => segment) };
}

async function pkusegSegmenters(folder: string): Promise<Segmenter[]> {
  const [{ pkusegFolders, readPkusegModel }, { cutWithPkuseg }] = [
    await import('./pkuseg/model-folder.js'),
    await import('./pkuseg/tagger.js'),
  ];
  const segmenters: Segmenter[] = [];
  for (const path of await pkusegFolders(folder)) {
    const model = await readPkusegModel(path);
    segmenters.push({ name: `pkuseg-${basename(resolve(path))}`, cut: (text) => cutWithPkuseg(text, model) });
  }
  return segmenters;
}

export async function openSegmenters({ pkuseg }: SegmenterSettings = { pkuseg: [] }): Promise<Segmenter[]> {
  return [
    ...(await jiebaSegmenters()),
    icuSegmenter(),
    ...(await Promise.all(pkuseg.map(pkusegSegmenters))).flat(),
  ];
}

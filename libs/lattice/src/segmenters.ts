import type { Segmenter } from './lattice.js';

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
    { name: 'jieba-hmm', cut: (text) => jieba.cut(text, true) },
    { name: 'jieba', cut: (text) => jieba.cut(text, false) },
  ];
}

function icuSegmenter(): Segmenter {
  const icu = new Intl.Segmenter('zh', { granularity: 'word' });
  return { name: 'icu', cut: (text) => Array.from(icu.segment(text), ({ segment }) => segment) };
}

export async function openSegmenters({ pkuseg }: SegmenterSettings = { pkuseg: [] }): Promise<Segmenter[]> {
  return [...(await jiebaSegmenters()), icuSegmenter()];
}

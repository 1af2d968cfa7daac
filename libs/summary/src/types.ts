import type { EngineSettings } from '#engines';
import type { Lattice } from '#lattice';
import type { SearchSettings } from '#lccn';
import type { Keyword } from '#keywords';

export { type Device, DEVICES, type EngineName, ENGINES } from '#engines';
export type { Keyword };

export const SELECTORS = ['bert', 'encoder', 'tfidf', 'none'] as const;
export type SelectorName = (typeof SELECTORS)[number];
export const KINDS = ['news', 'opinion', 'advert', 'chatter'] as const;
export const TONES = ['positive', 'neutral', 'negative'] as const;
export type Kind = (typeof KINDS)[number];
export type Tone = (typeof TONES)[number];
export type Method = 'lccn' | 'verbatim' | 'skipped';

/** What the segmenter makes of a post: all that the later stages need to summarize it. */
export interface PreparedPost {
  method: Method;
  headline: string | null;
  hashtags: string[];
  /** A hash of the whole cleaned text, which reposts and copies share. */
  fingerprint: string;
  /** The window that the model reads or, for `verbatim`, the summary itself. */
  lattice: Lattice;
  /** For each code point of `lattice.text`, its offset in the post, in code points. */
  offsets: number[];
  segmenters: string[];
}

export interface SelectedPost extends PreparedPost {
  selector: SelectorName;
  /** Best first. Empty for `encoder`, whose scores come out of the summarizer's own encoder pass. */
  keywords: Keyword[];
}

export interface Piece {
  text: string;
  copied: boolean;
  /** A copied piece's offset in the post, in code points; null for a generated one. */
  start: number | null;
}

export interface Summary {
  summary: string;
  /** What a list shows: the author's headline when it tells the news, and otherwise the summary. */
  title: string;
  /** Both are null for a model that has no such head. */
  kind: Kind | null;
  tone: Tone | null;
  /** Whether the summary was made from less than the whole cleaned post. */
  cut: boolean;
  method: Method;
  pieces: Piece[];
  keywords: string[];
  /** Log probability per character; null unless the method is `lccn`. */
  score: number | null;
  modelVersion: string;
  selector: SelectorName;
  /** The search settings that made it. */
  search: Record<string, string | number | boolean>;
}

export interface RuntimeSettings extends EngineSettings {
  /** A model folder; the bundled model when absent. */
  model?: string;
}

export interface SummarizerSettings extends RuntimeSettings {
  beam?: number;
  /** In place of the model's own settings, for experiments. */
  search?: Partial<SearchSettings>;
  /** Whether only keywords can be copied as words, in place of the model's `maskedBy`. */
  mask?: boolean;
}

export interface SelectorSettings extends RuntimeSettings {
  selector: SelectorName;
  /** A Hugging Face name or a folder; the BERT that the head was trained on when absent. */
  bert?: string;
}

export interface Summarizer {
  readonly modelVersion: string;
  /** The segmenters that the model was trained with. */
  readonly segmenters: string[];
  /** One result for each post, in order. Blocks the thread: serve it from a worker. */
  summarize(posts: SelectedPost[]): Promise<Summary[]>;
}

export interface Selector {
  /** One result for each post, in order. Only `bert` is slow enough to need a worker. */
  select(posts: PreparedPost[]): Promise<SelectedPost[]>;
}

import type { Keyword, Kind, SegmentedPost, Tone } from '#selector';
import type { EngineSettings } from '#tensor';
import type { Lattice, TaggedWord } from '#lattice';
import type { SearchSettings } from '#lccn';
import type { Excerpt } from '#posts';
import type { SELECTORS } from './settings.js';

export { type Kind, KINDS, type Tone, TONES, WINDOW } from '#selector';
export { type Device, DEVICES, type EngineName, ENGINES } from '#tensor';
export { SELECTORS } from './settings.js';
export type { Keyword };

export type SelectorName = (typeof SELECTORS)[number];
export type Method = 'lccn' | 'verbatim' | 'skipped';

export type BySelector = Record<SelectorName, string>;

export interface ModelDescription {
  folder: string;
  /** With its default selector. */
  version: string;
  versions: BySelector;
  defaultSelector: SelectorName;
  /** For a model that abridges: a hash of the network that proposes the lines under each selector. */
  proposers?: BySelector;
  segmenters: string[];
}

export interface PostText {
  text: string;
  /** One that the post brought beside its text. */
  headline?: string | null;
}

/** A stage's input with the post itself, from which it starts again when what it was given is not enough. */
export type WithText<Input> = Input & { post: PostText };

/** What the segmenter makes of a post. The first release's messages lack the optional fields. */
export interface PreparedPost {
  method: Method;
  headline: string | null;
  /** The headline, where it tells the news. */
  title?: string | null;
  hashtags: string[];
  /** A hash of the whole cleaned text, which reposts and copies share. */
  fingerprint: string;
  /** The window that the summarizer reads or, for `verbatim`, the summary itself. */
  lattice: Lattice;
  /** For each code point of `lattice.text`, its offset in the post, in code points. */
  offsets: number[];
  segmenters: string[];
  /** A denial or hedge from elsewhere in the post, which must be shown with the window's words. */
  frame?: Excerpt;
  /** Whether the window is only a part of its passage. */
  cut?: boolean;
  /** The window's words, where it is the headline and so in no passage. */
  tagged?: TaggedWord[];
  whole?: SegmentedPost;
}

export interface ProposedLine {
  /** The stretches of the window, with their marks. */
  text: string;
  /** The summary that it makes: the same, and any frame. */
  pieces: Piece[];
  score: number;
}

export interface SelectedPost extends Omit<PreparedPost, 'tagged' | 'whole'> {
  selector: SelectorName;
  /** Best first. Empty for `encoder`, whose scores come out of the summarizer's own encoder pass. */
  keywords: Keyword[];
  /** A hash of the network that gave the fields below. Absent for a model that writes freely. */
  proposer?: string;
  /** Best first, for the method `lccn`. */
  lines?: ProposedLine[];
  kind?: Kind | null;
  tone?: Tone | null;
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
  /** Whether the summary was made from less than the whole cleaned post; null where a message did not say. */
  cut: boolean | null;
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
  /** The model's default when absent. */
  selector?: SelectorName;
  /** A Hugging Face name or a folder; the BERT that the head was trained on when absent. */
  bert?: string;
}

export interface Summarizer {
  readonly model: ModelDescription;
  /** One result for each post, in order. Blocks the thread: serve it from a worker. */
  summarize(posts: WithText<SelectedPost>[]): Promise<Summary[]>;
}

export interface Selector {
  /** One result for each post, in order. */
  select(posts: WithText<PreparedPost>[]): Promise<SelectedPost[]>;
}

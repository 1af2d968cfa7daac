// These ship as the package's types, so this file imports nothing.

export interface SummarizerOptions {
  /** A model folder, in place of the bundled model. */
  model?: string;
  /** The beam size, in place of the model's own: wider is slower and a little better. */
  beam?: number;
  /** In place of the model's default. `bert` needs a download. */
  selector?: 'small' | 'bert' | 'encoder' | 'tfidf' | 'none';
  /** The selector's BERT, by Hugging Face name or as a folder. */
  bert?: string;
  /** PKUSEG model folders, to add to the lattice. */
  pkuseg?: string[];
  /** `onnx` by default. `tfjs` needs `zhaiyao setup-tensorflow`. */
  engine?: 'onnx' | 'tfjs';
  /** `cpu` by default. */
  device?: 'cpu' | 'cuda' | 'webgpu';
  /** Processes for each network, in place of a number that suits the cores. Each holds a copy of it. */
  workers?: number;
  /** Hears of what does not stop the work: an unreadable date, a worker that was replaced. */
  onWarning?: (message: string) => void;
}

export interface PostInput {
  /** Up to 20,000 characters. */
  text: string;
  /** The author's headline, where it is not in the text. */
  headline?: string | null;
  /** Derived from the content when absent. */
  id?: string | number | null;
  source?: string | null;
  author?: string | null;
  url?: string | null;
  /** Beijing time, unless it has a zone. */
  created_at?: string | Date | null;
}

export interface SummaryPiece {
  text: string;
  copied: boolean;
  /** A copied piece's offset in the post, in code points; null for a generated one. */
  start: number | null;
}

/** A line of `zhaiyao summarize`. */
export interface SummaryRow {
  id: string;
  summary: string;
  /** `verbatim` for a post that is its own summary; `skipped`, with an empty summary, for one with too little Chinese. */
  method: 'lccn' | 'verbatim' | 'skipped';
  /** The summary, in the pieces that it was written in. */
  pieces: SummaryPiece[];
  keywords: string[];
  /** Log probability per character; null unless the method is `lccn`. */
  score: number | null;
  model_version: string;
  source: string;
  author: string | null;
  url: string | null;
  /** ISO 8601, in UTC. */
  posted_at: string | null;
  text: string;
  headline: string | null;
  hashtags: string[];
  /** The author's headline when it tells the news, and otherwise the summary. */
  title: string;
  /** With `tone`, null for a model that has no such head. */
  kind: 'news' | 'opinion' | 'advert' | 'chatter' | null;
  tone: 'positive' | 'neutral' | 'negative' | null;
  /** Whether the summary was made from less than the whole cleaned post. */
  cut: boolean | null;
}

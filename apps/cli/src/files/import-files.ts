import { stat } from 'node:fs/promises';
import type { Receipt } from '#contracts';
import {
  countOf,
  flagFault,
  type PlacedPost,
  printable,
  type ReaderSettings,
  ReadReport,
  replacesWholesale,
} from '#posts';
import { batchesOf } from './batches.js';
import { Outcomes } from './outcomes.js';
import { PatientClient } from './patient-client.js';
import { Progress, totalBytes } from './progress.js';

export type ImportSettings = ReaderSettings & {
  url: string;
  token?: string;
  wait: boolean;
  replace: boolean;
  json: boolean;
};

const CHANGES = ['new', 'unchanged', 'revised', 'deleted', 'uncounted'] as const;

/** A pipe can be read only once, and may be slow. */
const isPipe = async (path: string): Promise<boolean> =>
  path === '-' ||
  (await stat(path).then(
    (file) => !file.isFile(),
    () => false,
  ));

const inWords = (counts: [string, number][]): string =>
  counts.map(([name, count]) => `${count} ${name}`).join(', ');

class FileImport {
  private readonly progress = new Progress();
  private readonly report = new ReadReport(this.progress.tell, true);
  private readonly client: PatientClient;
  private readonly outcomes: Outcomes;
  private readonly changes = { new: 0, unchanged: 0, revised: 0, deleted: 0, uncounted: 0 };
  private accepted = 0;
  private renamed = 0;

  constructor(private readonly settings: ImportSettings) {
    this.client = new PatientClient(settings, this.progress.tell);
    this.outcomes = new Outcomes(this.client);
  }

  async run(paths: string[]): Promise<boolean> {
    const { progress, outcomes, settings } = this;
    progress.start('sending', await totalBytes(paths));
    try {
      for (const path of paths) await this.sendFile(path);
      if (settings.wait) progress.start('summarizing', this.accepted - this.changes.deleted);
      let shown = 0;
      await outcomes.settle((finished) => {
        progress.advance(finished - shown);
        progress.note(countOf((shown = finished), 'post'));
      });
    } finally {
      progress.stop();
    }
    const isWhole = this.report.finish();
    this.printCounts();
    if (outcomes.dead > 0) console.error('`zhaiyao dead-letters list` says why posts are dead');
    return isWhole && outcomes.dead === 0;
  }

  private async sendFile(path: string): Promise<void> {
    const posts = this.report.read([path], this.settings, { onBytes: this.progress.advance });
    for await (const batch of batchesOf(posts, await isPipe(path))) {
      if (!this.settings.replace) {
        const trial = await this.post('/v1/posts?dry_run=true', batch);
        if (replacesWholesale(trial)) return this.refuse(batch, trial.unlike ?? 0);
      }
      await this.send(batch);
    }
  }

  private refuse([{ place, post }]: PlacedPost[], unlike: number): void {
    this.report.fail(
      `${place}: not sent from here on, since the file would replace ${countOf(unlike, 'post')} of the source "${post.source}" ` +
        'with unlike texts. If they are other posts, give another --source or --id-column; if they are edits, --replace',
    );
  }

  private async send(batch: PlacedPost[]): Promise<void> {
    const receipt = await this.post('/v1/posts', batch);
    this.accepted += receipt.accepted;
    this.renamed += receipt.renamed.length;
    for (const change of CHANGES) this.changes[change] += receipt[change];
    this.progress.note(countOf(this.accepted, 'post'));

    const keys = new Map(batch.map(({ post: { source, id } }, index) => [index, { source, id }]));
    for (const { index, reason } of receipt.rejected) {
      this.report.reject(batch[index].place, reason);
      keys.delete(index);
    }
    for (const { index, id } of receipt.renamed) {
      const { place, post } = batch[index];
      this.report.warn(
        'kept under a derived id, since another post has its own',
        `${place}: ${post.id} is now ${id}`,
      );
      keys.set(index, { source: post.source, id });
    }
    if (this.settings.wait) await this.outcomes.follow([...keys.values()]);
  }

  private post(route: string, batch: PlacedPost[]): Promise<Receipt> {
    return this.client.post<Receipt>(
      route,
      batch.map(({ post }) => post),
    );
  }

  private printCounts(): void {
    const { accepted, renamed, changes, settings } = this;
    const { stored, dead } = this.outcomes;
    const counts = { accepted, rejected: this.report.rejected, ...(settings.wait && { stored, dead }) };
    if (settings.json) return console.log(JSON.stringify({ ...counts, ...changes, renamed }));
    console.log(inWords(Object.entries(counts)));
    const told = Object.entries(changes).filter(([name, count]) => count > 0 || name === 'new');
    if (accepted > 0) console.log(`of the accepted: ${inWords(told)}`);
  }
}

/** Gives whether every post was accepted and, with `wait`, stored. */
export async function importFiles(paths: string[], settings: ImportSettings): Promise<boolean> {
  for (const path of paths) {
    const fault = (await isPipe(path)) ? undefined : await flagFault(path, settings);
    if (fault) throw new Error(`${printable(fault)}; nothing was sent`);
  }
  return new FileImport(settings).run(paths);
}

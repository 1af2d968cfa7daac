import type { Post } from '../post.js';
import { FileError } from './entry.js';
import { type FileSource, nameOf, type ReadEvents, readPosts, type ReadResult } from './read-posts.js';
import type { ReaderSettings } from './settings.js';

export interface PlacedPost {
  post: Post;
  /** The file and the line, for messages. */
  place: string;
}

export const countOf = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

/** Messages quote the file, whose control characters must not reach the terminal. */
export const printable = (message: string): string => message.replace(/\p{Cc}/gu, ' ');

/** Reads files for a command: tells of each bad record at once, and of each kind of warning once, at the end. */
export class ReadReport {
  rejected = 0;
  /** Why files were not read to their end. */
  readonly faults: string[] = [];
  private readonly tallies = new Map<string, { count: number; noun: string; first: string }>();

  /** With `notesGaps`, a file in which no post has an author, or none a date, gets a warning. */
  constructor(
    private readonly tell: (message: string) => void = console.error,
    private readonly notesGaps = false,
  ) {}

  async *read(
    files: (string | FileSource)[],
    settings: ReaderSettings,
    events: ReadEvents & { onResult?: (result: ReadResult) => void } = {},
  ): AsyncGenerator<PlacedPost> {
    for (const file of files) {
      const name = nameOf(file);
      let [records, posts, hasAuthor, hasDate] = [0, 0, false, false];
      try {
        for await (const result of readPosts(file, settings, events)) {
          events.onResult?.(result);
          records++;
          const place = `${name} ${result.place}`;
          if (result.skipped !== undefined) this.warn(`left out, as ${result.skipped}`, place, result.noun);
          if (result.error) this.reject(place, result.error);
          if (!result.post) continue;
          posts++;
          hasAuthor ||= result.post.author !== null;
          hasDate ||= result.origin?.used.date !== undefined;
          for (const { cause, value } of result.warnings)
            this.warn(cause, value ? `${place}: ${value}` : place);
          yield { post: { ...result.post, from_file: true }, place };
        }
        if (records === 0) this.warn('it holds no posts', name, 'file');
      } catch (error) {
        if (!(error instanceof FileError)) throw error;
        this.fail(error.message);
      }
      const gaps = [...(hasAuthor ? [] : ['author']), ...(hasDate ? [] : ['date'])];
      if (!this.notesGaps || posts === 0 || gaps.length === 0) continue;
      const flags = gaps.map((gap) => `--${gap}-column`).join(' and ');
      this.warn(`no ${gaps.join(' and no ')} was found; see ${flags}`, name, 'file');
    }
  }

  reject(place: string, cause: string): void {
    this.rejected++;
    this.tell(printable(`${place}: ${cause}`));
  }

  fail(fault: string): void {
    this.faults.push(printable(fault));
    this.tell(printable(fault));
  }

  warn(cause: string, first: string, noun = 'post'): void {
    const tally = this.tallies.get(cause) ?? { count: 0, noun, first };
    tally.count++;
    this.tallies.set(cause, tally);
  }

  get warnings(): string[] {
    return [...this.tallies].map(([cause, { count, noun, first }]) =>
      printable(
        noun === 'file' && count === 1
          ? `${first}: ${cause}`
          : `${countOf(count, noun)}: ${cause} (first at ${first})`,
      ),
    );
  }

  /** Tells the warnings, and gives whether everything was read. */
  finish(): boolean {
    for (const warning of this.warnings) this.tell(`warning: ${warning}`);
    return this.rejected === 0 && this.faults.length === 0;
  }
}

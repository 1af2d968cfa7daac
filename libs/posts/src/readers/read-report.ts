import type { Post } from '../post.js';
import { FileError } from './entry.js';
import { readPosts } from './read-posts.js';
import type { ReaderSettings } from './settings.js';

export interface PlacedPost {
  post: Post;
  /** The file and the line, for messages. */
  place: string;
}

export const countOf = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

/** Reads files for a command: tells of each bad record at once, and of each kind of warning once, at the end. */
export class ReadReport {
  rejected = 0;
  unreadFiles = 0;
  private readonly warnings = new Map<string, { count: number; first: string }>();

  constructor(private readonly tell: (message: string) => void = console.error) {}

  async *read(
    paths: string[],
    settings: ReaderSettings,
    onBytes?: (count: number) => void,
  ): AsyncGenerator<PlacedPost> {
    for (const path of paths) {
      let isEmpty = true;
      try {
        for await (const result of readPosts(path, settings, onBytes)) {
          isEmpty = false;
          const place = `${path} ${result.place}`;
          if (!result.post) {
            this.reject(place, result.error);
            continue;
          }
          for (const { cause, value } of result.warnings)
            this.warn(cause, value ? `${place}: ${value}` : place);
          yield { post: { ...result.post, from_file: true }, place };
        }
        if (isEmpty) this.say(`warning: ${path} holds no posts`);
      } catch (error) {
        if (!(error instanceof FileError)) throw error;
        this.unreadFiles++;
        this.say(error.message);
      }
    }
  }

  reject(place: string, cause: string): void {
    this.rejected++;
    this.say(`${place}: ${cause}`);
  }

  /** Tells the warnings, and gives whether everything was read. */
  finish(): boolean {
    for (const [cause, { count, first }] of this.warnings) {
      this.say(`warning: ${countOf(count, 'post')}: ${cause} (first at ${first})`);
    }
    return this.rejected === 0 && this.unreadFiles === 0;
  }

  private warn(cause: string, first: string): void {
    const seen = this.warnings.get(cause) ?? { count: 0, first };
    this.warnings.set(cause, { ...seen, count: seen.count + 1 });
  }

  /** Messages quote the file, whose control characters must not reach the terminal. */
  private say(message: string): void {
    this.tell(message.replace(/\p{Cc}/gu, ' '));
  }
}

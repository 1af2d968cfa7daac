import { stat } from 'node:fs/promises';
import { SingleBar } from 'cli-progress';

/** A bar on stderr that messages can pass. Without a terminal it draws nothing. */
export class Progress {
  private readonly bar = new SingleBar({
    format: '{label} [{bar}] {percentage}% {note}',
    barsize: 24,
    clearOnComplete: true,
    linewrap: true,
  });

  /** A total of 0 is unknown, as that of a pipe is. */
  start(label: string, total: number): void {
    this.bar.stop();
    if (total > 0) this.bar.start(total, 0, { label, note: '' });
  }

  advance = (amount: number): void => this.bar.increment(amount);

  note(note: string): void {
    this.bar.update({ note });
  }

  tell = (message: string): void => {
    console.error(this.bar.isActive ? `\r\x1b[K${message}` : message);
  };

  stop(): void {
    this.bar.stop();
  }
}

/** A file that is missing counts for nothing here: reading it reports the fault. */
export async function totalBytes(paths: string[]): Promise<number> {
  const files = await Promise.allSettled(paths.map((path) => stat(path)));
  return files.reduce((sum, file) => sum + (file.status === 'fulfilled' ? file.value.size : 0), 0);
}

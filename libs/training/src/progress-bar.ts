import { SingleBar } from 'cli-progress';
import type { Progress } from './checkpoint.js';

const TICKS = 1000;
const RECENT_STEPS = 50;

/** Loss and speed are those of the last steps. Without a terminal it prints a line a minute. */
export class TrainingBar {
  private readonly recent: { loss: number; pairs: number; seconds: number; spent: number }[] = [];
  private readonly bar = new SingleBar({
    format: '{bar} {percentage}% | {pairs} pairs | loss {loss} | {speed} pairs/s | {left} left',
    barsize: 20,
    noTTYOutput: true,
    notTTYSchedule: 60_000,
  });

  update({ pairs, seconds }: Progress, spent: number, loss: number): void {
    if (this.recent.push({ loss, pairs, seconds, spent }) > RECENT_STEPS) this.recent.shift();
    const [first] = this.recent;
    if (this.recent.length < 2) return;
    const elapsed = seconds - first.seconds;
    const figures = {
      pairs,
      loss: (this.recent.reduce((sum, step) => sum + step.loss, 0) / this.recent.length).toFixed(3),
      speed: ((pairs - first.pairs) / elapsed).toFixed(1),
      left: `${Math.ceil(((1 - spent) * elapsed) / (spent - first.spent) / 60)} min`,
    };
    if (this.bar.isActive) this.bar.update(spent * TICKS, figures);
    else this.bar.start(TICKS, spent * TICKS, figures);
  }

  /** Ends the bar's line; the next update starts a new one. */
  stop(): void {
    this.bar.stop();
  }
}

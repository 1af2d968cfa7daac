import { isRefusal, pause } from './api.js';
import { type Child, element, fill, placeholders } from './dom.js';
import { failureNotice } from './failure.js';
import { Pace } from './pace.js';
import { keepingPlace, keepingScroll } from './place.js';

const RETRY_MS = 3000;

/** What the main column shows for one address. */
export interface View {
  readonly root: HTMLElement;
  heading(): string;
  /** Loads what it lacks, and keeps up until it is left. */
  run(left: AbortSignal): Promise<void>;
  redraw(): void;
}

interface Source<Data> {
  heading: () => string;
  load: (signal: AbortSignal) => Promise<Data>;
  draw: (data: Data) => Child[];
  refreshMs: number;
  /** Whether a redraw would now move what is being read. */
  isBeingRead?: () => boolean;
}

/** A view of one answer of the server, which it asks for again now and then. */
export class LoadedView<Data> implements View {
  readonly root = element('div', {}, element('div.panel', {}, ...placeholders(4)));
  #data?: Data;
  #error?: unknown;
  #loads = 0;

  constructor(private readonly source: Source<Data>) {}

  heading(): string {
    return this.source.heading();
  }

  async run(left: AbortSignal): Promise<void> {
    const pace = new Pace(this.source.refreshMs);
    while (!left.aborted) {
      const started = Date.now();
      const isBeingRead = this.root.querySelector('details[open]') ?? this.source.isBeingRead?.();
      if (!this.#data || !(isBeingRead || document.hidden)) await this.reload(left);
      const isRetry = !this.#data && !isRefusal(this.#error);
      await pause(isRetry ? RETRY_MS : pace.pauseAfter(started), left);
    }
  }

  async reload(signal = new AbortController().signal): Promise<void> {
    const mine = ++this.#loads;
    try {
      const data = await this.source.load(signal);
      if (mine !== this.#loads || JSON.stringify(data) === JSON.stringify(this.#data)) return;
      [this.#data, this.#error] = [data, undefined];
    } catch (error) {
      // While the server is away, what was loaded stays, under the banner that says so.
      if (signal.aborted || (this.#data && !isRefusal(error)) || String(error) === String(this.#error))
        return;
      [this.#data, this.#error] = [undefined, error];
    }
    keepingScroll(() => this.redraw());
  }

  redraw(): void {
    const data = this.#data;
    if (data) keepingPlace(this.root, () => fill(this.root, ...this.source.draw(data)));
    else if (this.#error) fill(this.root, element('div.panel', {}, failureNotice(this.#error)));
  }
}

/** For a view that index.html holds whole. */
export const staticView = (heading: () => string): View => ({
  root: element('div'),
  heading,
  run: () => Promise.resolve(),
  redraw: () => {},
});

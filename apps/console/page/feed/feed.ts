import type { Changes, Item, Page } from '../../src/answers.js';
import { get, isRefusal, pause, serverNow } from '../api.js';
import { forget, isPaused, poll } from '../connection.js';
import { button, byId, element, fill, placeholders, whileBusy } from '../dom.js';
import { failureNotice, notice } from '../failure.js';
import { changeFilter, type Filter, isSearch } from '../filter.js';
import { text } from '../language.js';
import { keepingPlace, rescueFocus } from '../place.js';
import type { View } from '../view.js';
import { CardList, MOST_ARRIVALS, postKey } from './card-list.js';
import { nothingFound, suggestionsFor } from './nothing-found.js';

const CHANGES = 'v1/summaries/changes';
const POLL_MS = 700;
const RETRY_MS = 3000;
/** A row may be committed this long after it was made. */
const COMMIT_MS = 30_000;
const READING_FROM_PIXELS = 400;

/** The list for one search. */
export class Feed implements View {
  readonly root: HTMLElement;
  readonly #cards: CardList;
  readonly #notice = element('div', {}, ...placeholders(6));
  readonly #showWaiting = button('.primary.waiting', () => this.#goToArrivals());
  readonly #overflow = button('.overflow', () => changeFilter({}));
  readonly #more = button('.more', () => void whileBusy(this.#more, () => this.#loadOlder()));

  /** Arrivals that are held back, by their group, and how many more came than are kept. */
  readonly #waiting = new Map<string, Item>();
  #unkept = 0;
  #dropped = 0;
  /** The id of the last change that was read; undefined until the first page has come. */
  #after?: string;
  #openedAt = 0;
  #cursor: string | null = null;
  #isUnfinished = false;
  #error?: unknown;
  #suggestions: string[] = [];

  constructor(private readonly filter: Filter) {
    this.#cards = new CardList(filter.fingerprint ? postKey : ({ fingerprint }) => fingerprint);
    const { arrivals, results } = this.#cards;
    const posts = element('div.panel.posts', {}, this.#overflow, arrivals, results, this.#notice);
    this.root = element('div', {}, this.#showWaiting, posts, this.#more);
    this.#drawFrame();
  }

  heading(): string {
    return text(this.filter.fingerprint ? 'group' : isSearch(this.filter) ? 'found' : 'newest');
  }

  async run(left: AbortSignal): Promise<void> {
    byId('pause').addEventListener('click', () => isPaused() || this.#release(), { signal: left });
    left.addEventListener('abort', () => forget(CHANGES));
    while (!left.aborted && this.#after === undefined) {
      await this.#open(left);
      if (isRefusal(this.#error)) return;
      if (this.#error) await pause(RETRY_MS, left);
    }
    while (!left.aborted) {
      const changes = await poll<Changes>(CHANGES, { ...this.filter, after: this.#after }, left);
      if (changes && !left.aborted) this.#take(changes);
      if (!changes?.more) await pause(changes && !document.hidden ? POLL_MS : RETRY_MS, left);
    }
  }

  redraw(): void {
    keepingPlace(this.root, () => this.#cards.redraw());
    this.#drawFrame();
  }

  #fetchPage(signal?: AbortSignal): Promise<Page> {
    const collapse = String(!this.filter.fingerprint);
    return get('v1/summaries', { ...this.filter, cursor: this.#cursor ?? '', collapse }, signal);
  }

  async #open(signal: AbortSignal): Promise<void> {
    const started = Date.now();
    try {
      const first = await this.#fetchPage(signal);
      if (first.items.length === 0) this.#suggestions = await suggestionsFor(this.filter, signal);
      this.#openedAt = serverNow() - (Date.now() - started);
      this.#after = first.last_event_id;
      this.#append(first);
    } catch (error) {
      if (signal.aborted) return;
      this.#error = error;
      this.#drawFrame();
    }
  }

  #append({ items, next_cursor: cursor, truncated }: Page): HTMLElement | undefined {
    const first = this.#cards.append(items);
    [this.#cursor, this.#isUnfinished, this.#error] = [cursor, truncated, undefined];
    this.#drawFrame();
    return first;
  }

  async #loadOlder(): Promise<void> {
    try {
      this.#append(await this.#fetchPage())
        ?.querySelector('summary')
        ?.focus({ preventScroll: true });
      rescueFocus();
    } catch (error) {
      this.#error = error;
      this.#drawFrame();
    }
  }

  #take({ items, last_event_id: id }: Changes): void {
    this.#after = id;
    for (const item of items) if (!this.#cards.update(item)) this.#hold(item);
    if (this.#waiting.size === 0) return;
    // The list never moves while it is being read.
    const isBeingRead = scrollY > READING_FROM_PIXELS || this.root.querySelector('.card[open]');
    if (isPaused() || isBeingRead) this.#drawFrame();
    else this.#release();
  }

  #hold(item: Item): void {
    const earlier = [...this.#waiting].find(([, held]) => postKey(held) === postKey(item));
    if (earlier) this.#waiting.delete(earlier[0]);
    // An old post is no news for being replayed, or liked.
    else if (item.replay_id !== null || Date.parse(item.summarized_at) < this.#openedAt - COMMIT_MS) return;
    this.#waiting.set(this.#cards.groupOf(item), item);
    if (this.#waiting.size <= MOST_ARRIVALS) return;
    this.#waiting.delete([...this.#waiting.keys()][0]);
    this.#unkept++;
  }

  #release(): void {
    if (this.#waiting.size === 0) return;
    this.#dropped += this.#unkept + this.#cards.prepend(this.#waiting.values());
    this.#waiting.clear();
    this.#unkept = 0;
    this.#drawFrame();
  }

  #goToArrivals(): void {
    this.#release();
    scrollTo(0, 0);
    rescueFocus(this.root.querySelector('summary'));
  }

  /** All but the cards. */
  #drawFrame(): void {
    const show = (node: HTMLElement, id: string, words: string | false): void =>
      void Object.assign(node, { id, hidden: !words, textContent: words || '' });
    const waiting = this.#waiting.size + this.#unkept;
    show(this.#showWaiting, 'waiting', waiting > 0 && text('waiting', waiting));
    show(this.#overflow, 'overflow', this.#dropped > 0 && text('overflow', this.#dropped));
    show(this.#more, 'more', this.#cursor !== null && text(this.#isUnfinished ? 'searchOn' : 'more'));
    if (this.#error) fill(this.#notice, failureNotice(this.#error));
    else if (this.#isUnfinished) fill(this.#notice, notice(text('unfinished'), text('unfinishedHint')));
    else if (this.#after !== undefined)
      fill(this.#notice, this.#cards.size === 0 && nothingFound(this.filter, this.#suggestions));
  }
}

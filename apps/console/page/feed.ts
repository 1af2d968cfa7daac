import type { Item, Page } from '../src/answers.js';
import { ApiError, request } from './api.js';
import { card } from './card.js';
import { button, byId, element, placeholders } from './dom.js';
import type { Filter } from './filter.js';
import { failure, text } from './language.js';
import { follow } from './live.js';
import type { TextKey } from './texts.js';

const MOST_ARRIVALS = 100;
const DRAW_EVERY_MS = 300;
const RETRY_MS = 3000;
const READING_FROM_PIXELS = 400;

/** What a feed needs of the page around it. */
interface Surroundings {
  isPaused: () => boolean;
  onConnection: (isUp: boolean) => void;
  onArrival: () => void;
  reload: () => void;
}

/** The list for one search: its pages, and above them what has arrived since. */
export class Feed {
  /** The card that shows each group of copies, or each post where they are not collapsed. */
  readonly #cards = new Map<string, HTMLDetailsElement>();
  readonly #waiting = new Map<string, Item>();
  #dropped = 0;
  #drawIsDue = false;
  readonly #closed = new AbortController();

  constructor(
    private readonly filter: Filter,
    private readonly page: Surroundings,
  ) {
    byId('arrivals').replaceChildren();
    byId('results').replaceChildren(...placeholders(6));
    for (const id of ['notice', 'more', 'waiting', 'overflow']) byId(id).hidden = true;
    void this.#open();
  }

  close(): void {
    this.#closed.abort();
  }

  /** Shows what has arrived. */
  release(): void {
    const arrivals = byId('arrivals');
    for (const [key, item] of this.#waiting) {
      const shown = this.#cards.get(key);
      // The card under the reader's eyes stays where it is.
      if (shown?.open) {
        shown.children[0].replaceWith(card(item).children[0]);
        continue;
      }
      shown?.remove();
      arrivals.prepend(this.#cardFor(item));
    }
    this.#waiting.clear();
    for (const [key, node] of this.#cards) {
      if (arrivals.childElementCount <= MOST_ARRIVALS) break;
      if (node.parentNode !== arrivals || node.open) continue;
      node.remove();
      this.#cards.delete(key);
      this.#dropped++;
    }
    if (this.#cards.size > 0) byId('notice').hidden = true;
    byId('waiting').hidden = true;
    Object.assign(byId('overflow'), {
      hidden: this.#dropped === 0,
      textContent: text('overflow', this.#dropped),
    });
  }

  #keyOf(item: Item): string {
    return this.filter.fingerprint ? JSON.stringify([item.source, item.post_id]) : item.fingerprint;
  }

  #cardFor(item: Item): HTMLDetailsElement {
    const node = card(item);
    this.#cards.delete(this.#keyOf(item));
    this.#cards.set(this.#keyOf(item), node);
    return node;
  }

  #fetchPage(cursor = ''): Promise<Page> {
    const parameters = { ...this.filter, cursor, collapse: String(!this.filter.fingerprint) };
    return request('v1/summaries', parameters, { signal: this.#closed.signal });
  }

  async #open(): Promise<void> {
    const { signal } = this.#closed;
    try {
      const first = await this.#fetchPage();
      byId('results').replaceChildren();
      this.#append(first);
      if (first.items.length === 0) this.#showEmpty();
      const { onConnection } = this.page;
      const stop = follow(this.filter, first.last_event_id, {
        onConnection,
        onItem: (item) => this.#arrive(item),
      });
      signal.addEventListener('abort', stop);
    } catch (error) {
      if (signal.aborted) return;
      byId('results').replaceChildren();
      showNotice('failed', failure(error), button('', this.page.reload, text('retry')));
      const isBadSearch = error instanceof ApiError && error.status === 400;
      this.page.onConnection(isBadSearch);
      if (!isBadSearch) setTimeout(() => void (signal.aborted || this.#open()), RETRY_MS);
    }
  }

  #append({ items, next_cursor: cursor }: Page): void {
    const unseen = items.filter((item) => !this.#cards.has(this.#keyOf(item)));
    byId('results').append(...unseen.map((item) => this.#cardFor(item)));
    byId('notice').hidden = true;
    const onclick = cursor ? () => this.#loadOlder(cursor) : null;
    Object.assign(byId('more'), { hidden: !cursor, disabled: false, onclick });
  }

  async #loadOlder(cursor: string): Promise<void> {
    const more = byId<HTMLButtonElement>('more');
    more.disabled = true;
    try {
      this.#append(await this.#fetchPage(cursor));
    } catch (error) {
      if (this.#closed.signal.aborted) return;
      // The button stays as the way to try again, since the next arrival hides the notice.
      more.disabled = false;
      showNotice('failed', failure(error));
    }
  }

  #arrive(item: Item): void {
    this.#waiting.set(this.#keyOf(item), item);
    if (this.#waiting.size > MOST_ARRIVALS) {
      const [oldest] = this.#waiting.keys();
      this.#waiting.delete(oldest);
      this.#dropped++;
    }
    if (this.#drawIsDue) return;
    this.#drawIsDue = true;
    setTimeout(() => this.#draw(), DRAW_EVERY_MS);
  }

  /** The list never moves while it is being read. */
  #draw(): void {
    this.#drawIsDue = false;
    if (this.#closed.signal.aborted || this.#waiting.size === 0) return;
    this.page.onArrival();
    const isReading = scrollY > READING_FROM_PIXELS || byId('posts').querySelector('[open]');
    if (!this.page.isPaused() && !isReading) return this.release();
    const count = text('waiting', this.#waiting.size);
    const onclick = (): void => {
      this.release();
      scrollTo(0, 0);
    };
    const textContent = this.#waiting.size < MOST_ARRIVALS ? count : count.replace(/\d+/, '$&+');
    Object.assign(byId('waiting'), { hidden: false, textContent, onclick });
  }

  #showEmpty(): void {
    if (Object.keys(this.filter).length > 0) return showNotice('noMatchTitle', text('noMatchHint'));
    showNotice('emptyTitle', text('emptyHint'), element('code', {}, 'zhaiyao import posts.csv'));
  }
}

function showNotice(title: TextKey, hint: string, action?: HTMLElement): void {
  byId('notice').replaceChildren(element('h3', {}, text(title)), element('p', {}, hint), action ?? '');
  byId('notice').hidden = false;
}

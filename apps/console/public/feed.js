/* global AbortController, scrollTo, scrollY, setTimeout */
import { request } from './api.js';
import { card } from './card.js';
import { button, byId, element, placeholders } from './dom.js';
import { failure, text } from './language.js';
import { follow } from './live.js';

const MOST_ARRIVALS = 100;
const DRAW_EVERY_MS = 300;
const RETRY_MS = 3000;
const READING_FROM_PIXELS = 400;

/** The list for one search: its pages, and above them what has arrived since. */
export class Feed {
  /** The card that shows each group of copies, or each post where they are not collapsed. */
  #cards = new Map();
  #waiting = new Map();
  #dropped = 0;
  #drawIsDue = false;
  #closed = new AbortController();

  /** @param {{isPaused(): boolean, onConnection(up: boolean): void, onArrival(): void, reload(): void}} page */
  constructor(filter, page) {
    this.filter = filter;
    this.page = page;
    byId('arrivals').replaceChildren();
    byId('results').replaceChildren(...placeholders(6));
    for (const id of ['notice', 'more', 'waiting', 'overflow']) byId(id).hidden = true;
    this.#open();
  }

  close() {
    this.#closed.abort();
  }

  /** Shows what has arrived. */
  release() {
    const arrivals = byId('arrivals');
    for (const [key, item] of this.#waiting) {
      const shown = this.#cards.get(key);
      // The card under the reader's eyes stays where it is.
      if (shown?.open) {
        shown.querySelector('summary').replaceWith(card(item).querySelector('summary'));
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

  #keyOf = (item) =>
    this.filter.fingerprint ? JSON.stringify([item.source, item.post_id]) : item.fingerprint;

  #cardFor(item) {
    const node = card(item);
    this.#cards.delete(this.#keyOf(item));
    this.#cards.set(this.#keyOf(item), node);
    return node;
  }

  #fetchPage(cursor = '') {
    const parameters = { ...this.filter, cursor, collapse: !this.filter.fingerprint };
    return request('v1/summaries', parameters, { signal: this.#closed.signal });
  }

  async #open() {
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
      this.#showFailure(error, this.page.reload);
      this.page.onConnection(error.status === 400);
      if (error.status !== 400) setTimeout(() => signal.aborted || this.#open(), RETRY_MS);
    }
  }

  #append({ items, next_cursor: cursor }) {
    const unseen = items.filter((item) => !this.#cards.has(this.#keyOf(item)));
    byId('results').append(...unseen.map((item) => this.#cardFor(item)));
    byId('notice').hidden = true;
    const loadMore = async () => {
      byId('more').disabled = true;
      try {
        this.#append(await this.#fetchPage(cursor));
      } catch (error) {
        if (this.#closed.signal.aborted) return;
        byId('more').hidden = true;
        this.#showFailure(error, loadMore);
      }
    };
    Object.assign(byId('more'), { hidden: !cursor, disabled: false, onclick: loadMore });
  }

  #arrive(item) {
    this.#waiting.set(this.#keyOf(item), item);
    if (this.#waiting.size > MOST_ARRIVALS) {
      this.#waiting.delete(this.#waiting.keys().next().value);
      this.#dropped++;
    }
    if (this.#drawIsDue) return;
    this.#drawIsDue = true;
    setTimeout(() => this.#draw(), DRAW_EVERY_MS);
  }

  /** The list never moves while it is being read. */
  #draw() {
    this.#drawIsDue = false;
    if (this.#closed.signal.aborted || this.#waiting.size === 0) return;
    this.page.onArrival();
    const isReading = scrollY > READING_FROM_PIXELS || byId('posts').querySelector('[open]');
    if (!this.page.isPaused() && !isReading) return this.release();
    const count = text('waiting', this.#waiting.size);
    const onclick = () => {
      this.release();
      scrollTo(0, 0);
    };
    const textContent = this.#waiting.size < MOST_ARRIVALS ? count : count.replace(/\d+/, '$&+');
    Object.assign(byId('waiting'), { hidden: false, textContent, onclick });
  }

  #showEmpty() {
    if (Object.keys(this.filter).length > 0) return showNotice('noMatchTitle', text('noMatchHint'));
    showNotice('emptyTitle', text('emptyHint'), element('code', {}, 'zhaiyao import posts.csv'));
  }

  #showFailure(error, retry) {
    showNotice('failed', failure(error), button('', retry, text('retry')));
  }
}

function showNotice(title, hint, action) {
  byId('notice').replaceChildren(element('h3', {}, text(title)), element('p', {}, hint), action ?? '');
  byId('notice').hidden = false;
}

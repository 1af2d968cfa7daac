import type { Item } from '../../src/answers.js';
import { element, keyed } from '../dom.js';
import { keepingPlace } from '../place.js';
import { card, showCopies } from '../post/card.js';

export const MOST_ARRIVALS = 100;

export const postKey = ({ source, post_id: id }: Item): string => JSON.stringify([source, id]);

interface Shown {
  item: Item;
  node: HTMLDetailsElement;
}

const isInUse = ({ node }: Shown): boolean => node.open || node.contains(document.activeElement);

/** The cards of a feed: its pages, and above them what has arrived since. */
export class CardList {
  readonly arrivals = element('div', { id: 'arrivals' });
  readonly results = element('div', { id: 'results' });
  /** By the post's key. */
  readonly #posts = new Map<string, Shown>();

  /** Posts of one group share a card. */
  constructor(readonly groupOf: (item: Item) => string) {}

  get size(): number {
    return this.#posts.size;
  }

  /** Adds a page, and returns its first new card. */
  append(items: Item[]): HTMLElement | undefined {
    const groups = new Set([...this.#posts.values()].map(({ item }) => this.groupOf(item)));
    const nodes = items
      .filter((item) => !groups.has(this.groupOf(item)) && !this.#posts.has(postKey(item)))
      .map((item) => this.#add(item));
    this.results.append(...nodes);
    return nodes[0];
  }

  /** Redraws a post where it stands, if it is shown. */
  update(item: Item): boolean {
    const shown = this.#posts.get(postKey(item));
    if (!shown) return false;
    // A revised post may have become a copy of another.
    const twin = this.#twinOf(item);
    if (twin && !isInUse(twin)) this.#remove(twin);
    keepingPlace(shown.node.parentElement!, () => shown.node.replaceWith(this.#add(item)));
    return true;
  }

  /** Puts these on top, the last first, and returns how many earlier arrivals made room for them. */
  prepend(items: Iterable<Item>): number {
    for (const item of items) {
      if (this.update(item)) continue;
      const twin = this.#twinOf(item);
      // The card under the reader's eyes keeps its place and its own post.
      if (twin && isInUse(twin)) {
        twin.item = { ...twin.item, copies: item.copies, copies_truncated: item.copies_truncated };
        showCopies(twin.node, twin.item);
        continue;
      }
      if (twin) this.#remove(twin);
      const node = this.#add(item);
      node.classList.add('arrived');
      node.onanimationend = () => node.classList.remove('arrived');
      this.arrivals.prepend(node);
    }
    const spare = [...this.#posts.values()].filter(
      (shown) => shown.node.parentNode === this.arrivals && !isInUse(shown),
    );
    const surplus = spare.slice(0, Math.max(0, this.arrivals.childElementCount - MOST_ARRIVALS));
    for (const shown of surplus) this.#remove(shown);
    return surplus.length;
  }

  redraw(): void {
    for (const { item, node } of [...this.#posts.values()]) node.replaceWith(this.#add(item));
  }

  #twinOf(item: Item): Shown | undefined {
    return [...this.#posts.values()].find(
      (shown) => this.groupOf(shown.item) === this.groupOf(item) && postKey(shown.item) !== postKey(item),
    );
  }

  #add(item: Item): HTMLDetailsElement {
    const node = keyed(postKey(item), card(item));
    this.#posts.set(postKey(item), { item, node });
    return node;
  }

  #remove({ item, node }: Shown): void {
    node.remove();
    this.#posts.delete(postKey(item));
  }
}

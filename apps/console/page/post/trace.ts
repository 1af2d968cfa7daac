import type { Item, Piece, Preview } from '../../src/answers.js';
import { button, type Child, element } from '../dom.js';
import { narrowBy, quoted } from '../filter.js';
import { text } from '../language.js';
import type { TextKey } from '../texts/index.js';

const TINTS = 4;

/** For each code point of the post, the indexes of the pieces that were copied from it. */
function piecesAt(pieces: Piece[], length: number): number[][] {
  const owners = Array.from({ length }, (): number[] => []);
  pieces.forEach(({ text: copy, start }, index) => {
    if (start !== null) [...copy].forEach((_, offset) => owners[start + offset]?.push(index));
  });
  return owners;
}

/** The post as runs of plain text and marks. */
function markedPost(post: string, pieces: Piece[]): Child[] {
  const characters = [...post];
  const owners = piecesAt(pieces, characters.length);
  const runs: { text: string; owners: number[] }[] = [];
  characters.forEach((character, at) => {
    const last = runs.at(-1);
    if (last?.owners.join() === owners[at].join()) last.text += character;
    else runs.push({ text: character, owners: owners[at] });
  });
  return runs.map((run) => {
    if (run.owners.length === 0) return run.text;
    const mark = element(`mark.tint-${run.owners[0] % TINTS}`, {}, run.text);
    mark.dataset.pieces = run.owners.join(' ');
    return mark;
  });
}

function pieceNode({ text: words, copied }: Piece, index: number): HTMLElement {
  if (!copied) return element('span.generated', { title: text('generated') }, words);
  const node = element(`span.copied.tint-${index % TINTS}`, { tabIndex: 0, title: text('copied') }, words);
  node.dataset.pieces = String(index);
  return node;
}

const piecesOf = (node: HTMLElement): string[] => node.dataset.pieces?.split(' ') ?? [];

/** Pointing at a copied word, or at its place in the post, lights up both. */
function linkPieces(root: HTMLElement): HTMLElement {
  const light = ({ target }: Event): void => {
    const [index] = piecesOf(target as HTMLElement);
    for (const node of root.querySelectorAll<HTMLElement>('[data-pieces]')) {
      node.classList.toggle('lit', piecesOf(node).includes(index));
    }
  };
  root.addEventListener('pointerover', light);
  root.addEventListener('focusin', light);
  root.addEventListener('click', (event) => {
    light(event);
    if ((event.target as Element).matches('.copied'))
      root.querySelector('mark.lit')?.scrollIntoView({ block: 'nearest' });
  });
  return root;
}

const fact = (name: TextKey, ...values: Child[]): Child =>
  values.some(Boolean) && element('div', {}, element('dt', {}, text(name)), element('dd', {}, ...values));

/** A summary beside its post, each word traced to where it came from. */
export function trace(item: Item | Preview, ...links: Child[]): HTMLElement {
  const keywords = item.keywords.map((word) => button('.chip', () => narrowBy(quoted(word)), word));
  const hashtags = item.hashtags.map((hashtag) =>
    button('.tag', () => narrowBy(`#${hashtag}#`), `#${hashtag}`),
  );
  const legend = element(
    'p.legend',
    {},
    element('span.tint-0', {}, text('copied')),
    item.pieces.some(({ copied }) => !copied) && element('span.generated', {}, text('generated')),
  );
  const isHeadlined = item.title !== item.summary;
  const traced = element(
    'div.traced',
    {},
    isHeadlined &&
      element(
        'p.headline',
        {},
        element('small', {}, text('headline')),
        element('span', { lang: 'zh' }, item.title),
      ),
    isHeadlined && item.summary && element('p.legend.caption', {}, text('summary')),
    item.summary
      ? element('p.pieces', { lang: 'zh' }, ...item.pieces.map(pieceNode))
      : element('p.legend', {}, text('skipped')),
    item.summary && (item.method === 'lccn' ? legend : element('p.legend', {}, text('verbatimNote'))),
    item.cut && item.summary && element('p.legend.cut', {}, text('cut')),
    element('blockquote', { lang: 'zh', ariaLabel: text('post') }, ...markedPost(item.text, item.pieces)),
    element('p.links', {}, ...links),
  );
  // A card has its badges for the kind and the tone.
  const labels =
    'lattice' in item
      ? [fact('kind', item.kind && text(item.kind)), fact('tone', item.tone && text(item.tone))]
      : [
          fact(
            'author',
            item.author && button('.tag', () => narrowBy(`author:${quoted(item.author!)}`), item.author),
          ),
          fact(
            'source',
            button('.tag', () => narrowBy(`source:${quoted(item.source)}`), item.source),
          ),
          fact('extra', item.extra && element('code', {}, JSON.stringify(item.extra))),
        ];
  const facts = element(
    'dl.facts',
    {},
    !isHeadlined && item.headline !== item.summary && fact('headline', item.headline),
    ...labels,
    fact('keywords', ...keywords),
    fact('hashtags', ...hashtags),
    item.method === 'lccn' && fact('model', element('code', {}, item.model_version)),
  );
  return linkPieces(element('div.trace', {}, traced, facts));
}

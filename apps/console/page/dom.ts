type Tag = keyof HTMLElementTagNameMap;
/** A tag and its classes, as in `span.chip`. */
type Selector = Tag | `${Tag}.${string}`;
type ElementOf<S extends Selector> = HTMLElementTagNameMap[S extends `${infer T extends Tag}.${string}`
  ? T
  : S & Tag];
export type Classes = '' | `.${string}`;
export type Child = Node | string | false | null;

/** An element of index.html. */
export const byId = <Found extends HTMLElement = HTMLElement>(id: string): Found =>
  document.getElementById(id) as Found;

export const field = (form: HTMLFormElement, name: string): HTMLInputElement | HTMLTextAreaElement =>
  form.elements.namedItem(name) as HTMLInputElement | HTMLTextAreaElement;

/** Builds an element. A string child becomes a text node, so no post is ever read as markup. */
export function element<S extends Selector>(
  selector: S,
  properties: Partial<ElementOf<S>> = {},
  ...children: Child[]
): ElementOf<S> {
  const [tag, ...classes] = selector.split('.');
  const node: HTMLElement = Object.assign(document.createElement(tag), properties);
  node.classList.add(...classes);
  node.append(...children.filter((child): child is Node | string => Boolean(child)));
  return node as ElementOf<S>;
}

export const button = (classes: Classes, onclick: () => void, ...children: Child[]): HTMLButtonElement =>
  element(`button${classes}`, { type: 'button', onclick }, ...children);

/** Grey lines that stand where something is loading. */
export const placeholders = (count: number): HTMLElement[] =>
  Array.from({ length: count }, () =>
    element('div.placeholder', { ariaHidden: 'true' }, element('i'), element('i')),
  );

/** Names an element, so that `keepingPlace` finds it again after a redraw. */
export function keyed<Node extends HTMLElement>(key: string | number, node: Node): Node {
  node.dataset.key = String(key);
  return node;
}

export function fill(parent: HTMLElement, ...children: Child[]): void {
  parent.replaceChildren(...children.filter((child): child is Node | string => Boolean(child)));
}

/** A link to a post, unless its scheme could run a script. */
export const outsideLink = (url: string | null, words: string): Child =>
  url && /^https?:\/\//i.test(url) && element('a', { href: url, target: '_blank', rel: 'noreferrer' }, words);

/** Runs one job at a time for a control. A disabled button would lose the keyboard's focus. */
export async function whileBusy(control: HTMLElement, job: () => Promise<void>): Promise<void> {
  if (control.ariaDisabled === 'true') return;
  control.ariaDisabled = 'true';
  await job().finally(() => (control.ariaDisabled = null));
}

import { byId } from './dom.js';

const CONTROLS = 'a, button, summary, input, [tabindex]';
const MASTHEAD_PIXELS = 60;

const named = (root: HTMLElement, key = ''): HTMLElement | null =>
  root.querySelector(`[data-key="${CSS.escape(key)}"]`);

function controlsOf(node: HTMLElement): HTMLElement[] {
  return node.matches(CONTROLS) ? [node] : [...node.querySelectorAll<HTMLElement>(CONTROLS)];
}

export function open(details: HTMLDetailsElement): void {
  details.open = true;
  // The browser's own event comes too late for what is measured and focused next.
  details.dispatchEvent(new Event('toggle'));
}

/** Gives the keyboard a place to go on from, when the control that it was on has gone. */
export function rescueFocus(to: HTMLElement | null = byId('heading')): void {
  const { activeElement: focused, body } = document;
  if (focused === body || !focused?.checkVisibility()) to?.focus({ preventScroll: true });
}

/** Redraws a part of the page. Its keyed elements stay open, and keep the focus. */
export function keepingPlace(root: HTMLElement, redraw: () => void): void {
  const opened = [...root.querySelectorAll<HTMLElement>('[data-key][open]')].map(
    ({ dataset }) => dataset.key,
  );
  const focused = root.contains(document.activeElement) ? (document.activeElement as HTMLElement) : null;
  const owner = focused?.closest<HTMLElement>('[data-key]');
  const index = owner ? controlsOf(owner).indexOf(focused!) : -1;
  redraw();
  for (const key of opened) {
    const details = named(root, key);
    if (details instanceof HTMLDetailsElement) open(details);
  }
  if (!focused) return;
  const successor = owner && named(root, owner.dataset.key);
  if (successor) rescueFocus(controlsOf(successor)[index] ?? controlsOf(successor)[0]);
  rescueFocus();
}

/** Redraws, and then scrolls so that what was at the top of the window is there again. */
export function keepingScroll(redraw: () => void): void {
  const top = (node: HTMLElement): number => node.getBoundingClientRect().top;
  const anchor = [...byId('view').querySelectorAll<HTMLElement>('[data-key]')].find(
    (node) => top(node) > MASTHEAD_PIXELS,
  );
  const before = anchor && scrollY > 0 ? top(anchor) : undefined;
  redraw();
  const successor = anchor && named(byId('view'), anchor.dataset.key);
  if (successor && before !== undefined) scrollBy(0, top(successor) - before);
}

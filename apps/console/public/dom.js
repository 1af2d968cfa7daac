/* global document */

export const byId = (id) => document.getElementById(id);

/**
 * Builds an element. A string child becomes a text node, so no post is ever read as markup.
 * @param {string} selector A tag and its classes, as in `span.chip`.
 * @param {object} properties
 * @param {...(Node | string | false | null | undefined)} children
 */
export function element(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split('.');
  const node = Object.assign(document.createElement(tag), properties);
  node.classList.add(...classes);
  node.append(...children.filter(Boolean));
  return node;
}

export const button = (classes, onclick, ...children) =>
  element(`button${classes}`, { type: 'button', onclick }, ...children);

/** Grey lines that stand where something is loading. */
export const placeholders = (count) =>
  Array.from({ length: count }, () =>
    element('div.placeholder', { ariaHidden: 'true' }, element('i'), element('i')),
  );

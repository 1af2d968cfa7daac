import { expect, it } from 'vitest';
import { findViolations } from './checker.js';

const ledger = {
  posts: new Map([
    ['a', '甲'],
    ['b', '乙'],
  ]),
  unstorable: ['{bad', '', ''],
};
const [a, b] = [...ledger.posts].map(([post_id, text]) => ({ post_id, text, summary: '摘要' }));
const letters = (...payloads: string[]) => payloads.map((payload) => ({ payload }));
const kept = { rows: [a, b], deadLetters: letters('', '{bad', '') };

it('finds nothing when the promise is kept', () => {
  expect(findViolations(ledger, kept)).toEqual([]);
});

it.each([
  ['lost: b', { rows: [a] }],
  ['stored twice: a', { rows: [a, b, a] }],
  ['should not be stored: c', { rows: [a, b, { ...a, post_id: 'c' }] }],
  ['wrong text: b', { rows: [a, { ...b, text: '丙' }] }],
  ['no summary: b', { rows: [a, { ...b, summary: '' }] }],
  ['no dead letter: ""', { deadLetters: letters('{bad', '') }],
  ['dead letter for a good post, or a second one: "{bad"', { deadLetters: letters('', '', '{bad', '{bad') }],
])('finds %s', (violation, change) => {
  expect(findViolations(ledger, { ...kept, ...change })).toEqual([violation]);
});

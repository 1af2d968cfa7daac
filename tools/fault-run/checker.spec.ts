import { createHash } from 'node:crypto';
import { expect, it } from 'vitest';
import { findViolations } from './checker.js';

const ledger = {
  posts: new Map([
    ['a', ['甲']],
    ['b', ['旧', '乙']],
  ]),
  deleted: new Set(['d']),
  watched: ['a'],
  unstorable: ['{bad', '', ''],
};
const [a, b] = [...ledger.posts].map(([post_id, texts], seq) => ({
  post_id,
  seq,
  text: texts.at(-1),
  summary: '摘要',
}));
const [earlier, d] = [
  { ...b, text: '旧' },
  { ...a, post_id: 'd' },
];
const deletion = { key_hash: createHash('sha256').update('default\nd').digest('hex') };
const letters = (...payloads: string[]) => payloads.map((payload) => ({ payload, offset: '0' }));
const messages = (...rows) => rows.map((value) => ({ key: `default/${value.post_id}`, value }));
const tombstone = (id) => ({ key: `default/${id}`, value: null });
/** The topic follows the rows, so that one fault shows once. */
const rows = (...rows) => ({ rows, topic: messages(...rows) });
const alert = (id, post_id) => ({ id, items: [{ post_id }] });
const kept = {
  alerts: [alert('1', 'a'), alert('1', 'a')],
  rows: [a, b],
  revisions: [earlier],
  deletions: [deletion],
  deadLetters: letters('', '{bad', ''),
  topic: [...messages(earlier, a, d, b, a), tombstone('d')],
};

it('finds nothing when the promise is kept', () => {
  expect(findViolations(ledger, kept)).toEqual([]);
});

it.each([
  ['lost: b', rows(a)],
  ['stored twice: a', rows(a, b, a)],
  ['should not be stored: c', rows(a, b, { ...a, post_id: 'c' })],
  ['back from deletion: d', rows(a, b, d)],
  ['wrong text: b', rows(a, { ...b, text: '丙' })],
  ['stale text: b', rows(a, earlier)],
  ['no summary: b', rows(a, { ...b, summary: '' })],
  ['earlier text lost: b', { revisions: [] }],
  ['earlier text without a summary: b', { revisions: [{ ...earlier, summary: null }] }],
  ['should not be an earlier text: b', { revisions: [earlier, b] }],
  ['should not be an earlier text: b', { revisions: [earlier, earlier] }],
  ['should not be an earlier text: d', { revisions: [earlier, d] }],
  ['deletion not listed: d', { deletions: [] }],
  ['deleted unasked: 00', { deletions: [deletion, { key_hash: '00' }] }],
  ['no dead letter: ""', { deadLetters: letters('{bad', '') }],
  ['dead letter for a good post, or a second one: "{bad"', { deadLetters: letters('', '', '{bad', '{bad') }],
  [
    'dead letter without its offset: ""',
    { deadLetters: [...letters('', '{bad'), { payload: '', offset: null }] },
  ],
  ['not on the topic: a', { topic: messages(b) }],
  ['not on the topic: a', { topic: [...kept.topic, tombstone('a')] }],
  ['stale on the topic: b', { topic: messages(a, b, earlier) }],
  ['stale on the topic: b', { topic: messages(a, { ...b, seq: 0 }) }],
  ['only on the topic: default/d', { topic: [...kept.topic, ...messages(d)] }],
  ['alert lost: a', { alerts: [] }],
  ['alert repeated under another id: a', { alerts: [alert('1', 'a'), alert('2', 'a')] }],
  ['alert for a post that is not watched: b', { alerts: [alert('1', 'a'), alert('2', 'b')] }],
])('finds %s', (violation, change) => {
  expect(findViolations(ledger, { ...kept, ...change })).toEqual([violation]);
});

import { type Graph, Layers, type Ops } from '#tensor';
import { OWN_COLUMNS } from './choices.js';
import { CUE_WIDTH } from './cues.js';
import { LINE_INPUTS, POOLING_INPUTS, SEAM_WIDTH, STATE_INPUTS, WINDOW_INPUTS } from './feeds.js';
import { GRADES, KINDS, TONES } from './labels.js';
import type { SelectorShape } from './selector-folder.js';

// B posts have T rows each: a start mark, and then their characters. N lines have up to L characters each.

const EPSILON = 1e-5;

/** x [time, batch, inputs] -> [time, batch, 2 hidden]. `reversed` turns each sequence round, and leaves its padding last. */
function biLstm<T>(layers: Layers<T>, name: string, x: T, reversed: T, inputs: number, hidden: number): T {
  const { ops } = layers;
  const reverse = (sequences: T): T => ops.gather(ops.rows(sequences), reversed);
  const read = (direction: string, sequences: T): T => {
    const weight = layers.matrix(`${name}.${direction}`, inputs + hidden, 4 * hidden);
    return ops.lstm(sequences, weight, layers.bias(`${name}.${direction}`, 4 * hidden), hidden);
  };
  return ops.concat([read('forward', x), reverse(read('backward', reverse(x)))], 2);
}

/** x [batch, time, width], shares [batch, 1, time] -> [batch, width] */
const pool = <T>(ops: Ops<T>, x: T, shares: T): T => ops.rows(ops.matMul(shares, x));

/** Section III-E's bi-LSTM over frozen features, in several layers: [B, T, width] */
export function encode<T>(ops: Ops<T>, { features, width, layers: depth }: SelectorShape): T {
  const layers = new Layers<T>(ops, width, 1);
  const given = WINDOW_INPUTS.read(ops);
  let x = ops.add(
    layers.dense('features', ops.dropout(given.features), features, width),
    layers.dense('cues', given.cues, CUE_WIDTH, width, 2),
  );
  for (let layer = 0; layer < depth; layer++) {
    x = ops.normalize(x, width, EPSILON);
    const read = biLstm(layers, `encoder.${layer}`, ops.dropout(x), given.reversed, width, width / 2);
    x = ops.add(x, ops.scale(read, 3));
  }
  return ops.dropout(ops.transpose(ops.normalize(x, width, EPSILON), [1, 0, 2]));
}

export interface Heads<T> {
  /** What `Choices` reads: [B, T, OWN_COLUMNS + 3 T] */
  table: T;
  /** The logit that each character is in the line: [B, T, 1] */
  kept: T;
  kind: T;
  tone: T;
}

export function heads<T>(ops: Ops<T>, { width, pointer }: SelectorShape, states: T): Heads<T> {
  const layers = new Layers<T>(ops, width, 1);
  const x = ops.relu(layers.dense('hidden', states, width, width));
  const sides = ops.split(layers.dense('pointers', x, width, 6 * pointer, pointer ** -0.25), 6);
  const pairs = [0, 2, 4].map((side) => ops.matMul(sides[side], ops.transpose(sides[side + 1], [0, 2, 1])));
  const whole = pool(ops, x, POOLING_INPUTS.read(ops).shares);
  return {
    table: ops.concat([layers.dense('own', x, width, OWN_COLUMNS, 0.3), ...pairs], 2),
    kept: layers.dense('kept', x, width, 1, 0.3),
    kind: layers.dense('kind', whole, width, KINDS.length, 0.3),
    tone: layers.dense('tone', whole, width, TONES.length, 0.3),
  };
}

/** Reads each line as the states of its characters and, at each cut, of the one that was struck out: [N, grades] */
export function judge<T>(ops: Ops<T>, { width, judge: size }: SelectorShape, states: T): T {
  const layers = new Layers<T>(ops, width, 1);
  const views = ops.split(layers.dense('judge.views', ops.rows(states), width, 3 * size, 0.6), 3);
  const { character, struckBefore, struckAfter, seams, reversed, shares } = LINE_INPUTS.read(ops);
  const x = [character, struckBefore, struckAfter].reduce(
    (sum, rows, view) => ops.add(sum, ops.gather(views[view], rows)),
    layers.dense('judge.seams', seams, SEAM_WIDTH, size),
  ); // [L, N, size]
  const read = biLstm(layers, 'judge', ops.dropout(x), reversed, size, size / 2);
  const whole = pool(ops, ops.transpose(read, [1, 0, 2]), shares);
  return layers.dense(
    'judge.grades',
    ops.relu(layers.dense('judge.hidden', whole, size, size, 2)),
    size,
    GRADES.length,
  );
}

export const readingGraph =
  (shape: SelectorShape): Graph =>
  (ops) => {
    const states = encode(ops, shape);
    const { table, kept, kind, tone } = heads(ops, shape, states);
    return { states, table, kept: ops.sigmoid(kept), kind: ops.softmax(kind), tone: ops.softmax(tone) };
  };

export const judgingGraph =
  (shape: SelectorShape): Graph =>
  (ops) => ({ grades: ops.softmax(judge(ops, shape, STATE_INPUTS.read(ops).states)) });

/** All of the network's weights are declared by this. */
export const wholeSelectorGraph =
  (shape: SelectorShape): Graph =>
  (ops) => {
    const states = encode(ops, shape);
    return { ...heads(ops, shape, states), grades: judge(ops, shape, states) };
  };

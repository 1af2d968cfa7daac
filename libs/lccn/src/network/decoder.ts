import type { Ops } from '#engines';
import type { Shape } from '../config.js';
import { type Blocks, BRANCH_GAIN } from './blocks.js';

/** What the decoder reads of each post, computed once and shared by its hypotheses. Keys are [B, H, d / H, M] and values [B, H, M, d / H]. */
export type Memory<T> = Record<string, T>;
/** The keys and values of the characters fed so far. Each is [B, H, S, d / H]. */
export type Cache<T> = Record<string, T>;

const perLayer = (shape: Shape, prefix: string): string[] =>
  Array.from({ length: shape.decoderLayers }, (_, layer) => [
    `${prefix}.${layer}.key`,
    `${prefix}.${layer}.value`,
  ]).flat();
const copyNames = (shape: Shape): string[] =>
  shape.architecture === 'transformer' ? [] : ['copy.key', 'copy.value'];

export const cacheNames = (shape: Shape): string[] => perLayer(shape, 'self');
export const memoryNames = (shape: Shape): string[] => [...perLayer(shape, 'cross'), ...copyNames(shape)];

export function memorize<T>(blocks: Blocks<T>, encoded: T): Memory<T> {
  const { ops, shape, width } = blocks;
  const memory: Memory<T> = {};
  for (const name of perLayer(shape, 'cross')) {
    const projected = blocks.project(name, encoded);
    memory[name] = name.endsWith('key') ? blocks.keyHeads(projected) : blocks.splitHeads(projected);
  }
  for (const name of copyNames(shape)) {
    const oneHead = ops.reshape(blocks.project(name, encoded), [0, 1, -1, width]);
    memory[name] = name.endsWith('key') ? ops.transpose(oneHead, [0, 1, 3, 2]) : oneHead;
  }
  return memory;
}

/** Rows stay packed for the matrices, and are padded post by post only for attention. */
export class RowLayout<T> {
  private readonly rowOfSlot: T;
  private readonly slotOfRow: T;

  constructor(
    private readonly ops: Ops<T>,
    private readonly name: 'fed' | 'asked',
  ) {
    this.rowOfSlot = ops.input(`${name}RowOfSlot`, 'int32', 2);
    this.slotOfRow = ops.input(`${name}SlotOfRow`, 'int32', 1);
  }

  /** Masks all but each row's own ancestors: [B, 1, K, S] */
  ancestry(): T {
    return this.ops.input(`${this.name}Ancestry`, 'float32', 4);
  }

  /** [rows, n] -> [B, K, n] */
  pad(rows: T): T {
    return this.ops.gather(rows, this.rowOfSlot);
  }

  /** [B, ..., K, n] -> [rows, n] */
  pack(padded: T): T {
    return this.ops.gather(this.ops.rows(padded), this.slotOfRow);
  }
}

/** What the search adds to a pass: the cache so far, and which of the rows are asked for their next token. */
export interface Step<T> {
  past: Cache<T>;
  askedRows: T;
}

/**
 * Feeds one character to each row. A row attends to its own ancestors among its post's rows, so training's
 * whole summaries and the search's trees of prefixes take the same path. Returns s_t [asked rows, d].
 */
export function decodeRows<T>(
  blocks: Blocks<T>,
  memory: Memory<T>,
  step?: Step<T>,
): { states: T; cache: Cache<T> } {
  const { ops, shape } = blocks;
  let layout = new RowLayout(ops, 'fed');
  const visible = ops.input('visibleHeads', 'int32', 3); // [B, H, S], among the past's heads and then the new rows'
  const padding = ops.input('padding', 'float32', 4);
  const cache: Cache<T> = {};

  // One gather reorders the cache, drops what the search abandoned, and lays the rest out for attention.
  const remember = (name: string, h: T): T => {
    const byHead = (x: T): T => ops.reshape(x, [-1, shape.width / shape.heads]);
    const fresh = byHead(blocks.project(name, h));
    return (cache[name] = ops.gather(
      step ? ops.concat([byHead(step.past[name]), fresh], 0) : fresh,
      visible,
    ));
  };
  const attend = (name: string, h: T, keys: T, values: T, bias: T): T => {
    const context = blocks.attend(layout.pad(blocks.project(`${name}.query`, h)), keys, values, bias);
    return blocks.project(`${name}.output`, layout.pack(context), BRANCH_GAIN);
  };

  const fed = ops.gather(blocks.embeddings(), ops.input('fedIds', 'int32', 1));
  let x = blocks.positioned(fed, ops.input('fedPositions', 'int32', 1));
  for (let layer = 0; layer < shape.decoderLayers; layer++) {
    const [self, cross] = [`self.${layer}`, `cross.${layer}`];
    let normalized = blocks.normalize(x);
    const keys = ops.transpose(remember(`${self}.key`, normalized), [0, 1, 3, 2]);
    const values = remember(`${self}.value`, normalized);
    if (step && layer === shape.decoderLayers - 1) {
      // A row that only feeds a word has now left all that later rows will read of it.
      [x, normalized] = [x, normalized].map((rows) => ops.gather(rows, step.askedRows));
      layout = new RowLayout(ops, 'asked');
    }
    x = ops.add(x, ops.dropout(attend(self, normalized, keys, values, layout.ancestry())));
    x = blocks.residual(x, (h) =>
      attend(cross, h, memory[`${cross}.key`], memory[`${cross}.value`], padding),
    );
    x = blocks.residual(x, (h) => blocks.feedForward(`decoder.${layer}`, h));
  }
  return { states: blocks.normalize(x), cache };
}

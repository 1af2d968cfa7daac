import {
  attend,
  floatInput,
  type Graph,
  type HostFeed,
  indexInput,
  indices,
  Inputs,
  Layers,
  type Ops,
  keyHeads,
  paddingMask,
  splitHeads,
} from '#tensor';
import type { Bert } from './bert-folder.js';

const INPUTS = new Inputs('pieces', {
  ids: indexInput(2), // [B, N]
  positions: indexInput(2), // [1, N]
  padding: floatInput(4), // [B, 1, 1, N]
});

/** BERT's first `layers` layers, under the weight names of the hub's files. `states` is [B, N, hidden]. */
export const bertGraph =
  ({ config, layers: depth }: Bert): Graph =>
  <T>(ops: Ops<T>) => {
    const width = config.hidden_size;
    const layers = new Layers<T>(ops, width, config.num_attention_heads);
    const normalize = (name: string, x: T): T => {
      const gain = ops.weight({ name: `${name}.LayerNorm.weight`, shape: [width] });
      return ops.add(
        ops.multiply(ops.normalize(x, width, config.layer_norm_eps), gain),
        layers.bias(`${name}.LayerNorm`, width),
      );
    };
    const table = (name: string, rows: number): T =>
      ops.weight({ name: `embeddings.${name}_embeddings.weight`, shape: [rows, width] });

    const inputs = INPUTS.read(ops);
    const pieces = ops.gather(table('word', config.vocab_size), inputs.ids);
    const positions = ops.gather(table('position', config.max_position_embeddings), inputs.positions);
    let x = normalize(
      'embeddings',
      ops.add(ops.add(pieces, positions), ops.firstRows(table('token_type', config.type_vocab_size), 1)),
    );

    for (let layer = 0; layer < depth; layer++) {
      const name = `encoder.layer.${layer}`;
      x = ops.scope(() => {
        const [queries, keys, values] = ['query', 'key', 'value'].map((part) =>
          layers.dense(`${name}.attention.self.${part}`, x, width, width),
        );
        const context = attend(
          ops,
          layers.scaleQueries(queries),
          keyHeads(ops, keys, layers),
          splitHeads(ops, values, layers),
          inputs.padding,
          layers,
        );
        const attended = normalize(
          `${name}.attention.output`,
          ops.add(x, layers.dense(`${name}.attention.output.dense`, context, width, width)),
        );
        const hidden = ops.gelu(
          layers.dense(`${name}.intermediate.dense`, attended, width, config.intermediate_size),
        );
        return normalize(
          `${name}.output`,
          ops.add(attended, layers.dense(`${name}.output.dense`, hidden, config.intermediate_size, width)),
        );
      });
    }
    return { states: x };
  };

export function bertFeed(texts: number[][]): HostFeed {
  const width = Math.max(...texts.map(({ length }) => length));
  const [ids, positions] = [indices([texts.length, width]), indices([1, width])];
  texts.forEach((text, row) => ids.data.set(text, row * width));
  positions.data.forEach((_, position) => (positions.data[position] = position));
  return INPUTS.feed({ ids, positions, padding: paddingMask(texts.map(({ length }) => length)) });
}

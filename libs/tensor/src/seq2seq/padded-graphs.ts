import { indexInput, Inputs } from '../inputs.js';
import type { Graph } from '../ops.js';
import { readState, stateOutputs } from './memory.js';
import { PADDING_INPUTS, PaddedAttention } from './padded-attention.js';
import type { Seq2Seq } from './seq2seq.js';
import { ROW_INPUTS } from './step-rows.js';

export const KEPT_INPUTS = new Inputs('kept', { sequences: indexInput(1) });

export const encodeGraph =
  (network: Seq2Seq): Graph =>
  (ops) => {
    const { memory, tokenScores } = network.encode(ops, network.embed(ops), PADDING_INPUTS.read(ops).padding);
    return { ...stateOutputs(memory), tokenScores };
  };

export const stepGraph =
  (network: Seq2Seq): Graph =>
  (ops) => {
    const [memory, past] = [readState(ops, network.sourceAttentions), readState(ops, network.selfAttentions)];
    const attention = new PaddedAttention(ops, network, memory, PADDING_INPUTS.read(ops).padding, past);
    const outputs = network.decoder(ops)(attention, ROW_INPUTS.read(ops));
    return { ...outputs, ...stateOutputs(attention.cache) };
  };

/** Drops the memory of finished sequences. */
export const compactGraph =
  (network: Seq2Seq): Graph =>
  (ops) => {
    const { sequences } = KEPT_INPUTS.read(ops);
    const memory = Object.entries(stateOutputs(readState(ops, network.sourceAttentions)));
    return Object.fromEntries(memory.map(([name, tensor]) => [name, ops.gather(tensor, sequences)]));
  };

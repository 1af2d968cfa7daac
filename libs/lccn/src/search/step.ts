import type { HostFeed, HostTensor } from '#tensor';
import { isWord, type Token } from '#lattice';
import type { SearchSettings, Shape } from '../config.js';
import { canCopy } from '../network/decoder.js';
import { COPY_INPUTS, type StepSize } from '../network/graphs.js';
import { tokenMask, tokenTable } from '../source-feed.js';
import { UNKNOWN, type Vocabulary } from '../vocabulary.js';
import { shortlistId, type StepOutputs } from './next-tokens.js';

export function stepSize(shape: Shape, settings: SearchSettings): StepSize {
  // The plain Transformer cannot copy what the shortlist leaves out.
  const shortlist = Math.min(canCopy(shape) ? settings.shortlist : Infinity, shape.vocabularySize);
  // One more than the beam, since UNK may take a place.
  return { shortlist, top: Math.min(settings.beam + 1, shortlist) };
}

export function copyFeed(
  tokens: Token[][],
  vocabulary: Vocabulary,
  shortlist: number,
  isCopyable: (token: Token, post: number) => boolean = () => true,
): HostFeed {
  return COPY_INPUTS.feed({
    mask: tokenMask(tokens, isCopyable),
    ids: tokenTable(tokens, (token) =>
      isWord(token) ? UNKNOWN : shortlistId([vocabulary.idOf(token.text)], shortlist),
    ),
  });
}

export function stepOutputs(host: Record<string, HostTensor>): StepOutputs {
  const floatsOf = (name: string): Float32Array => host[name].data as Float32Array;
  return {
    topProbabilities: floatsOf('topProbabilities'),
    topIds: host.topIds.data as Int32Array,
    top: host.topIds.shape[1],
    copy: host.gate && {
      gate: floatsOf('gate'),
      attention: floatsOf('attention'),
      sourceProbabilities: floatsOf('sourceProbabilities'),
      tokens: host.attention.shape[1],
    },
  };
}

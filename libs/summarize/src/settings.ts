import { z } from 'zod';
import { DEVICES, ENGINES } from '#tensor/settings';

export const SELECTORS = ['small', 'bert', 'encoder', 'tfidf', 'none'] as const;

/** The settings of every command that runs the model. */
export const modelSettings = {
  model: z
    .string()
    .optional()
    .meta({ value: 'dir', description: 'model folder, in place of the bundled model' }),
  beam: z.coerce.number().int().min(1).max(64).optional().meta({
    value: 'n',
    description: "beam size, in place of the model's own: wider is slower and a little better",
  }),
  selector: z
    .enum(SELECTORS)
    .optional()
    .meta({
      value: 'name',
      description: `${SELECTORS.join(', ')}, in place of small (or encoder, for a model that writes freely); bert needs a download`,
    }),
  bert: z.string().optional().meta({
    value: 'name|dir',
    description: "the selector's BERT, by Hugging Face name or as a folder",
  }),
  pkuseg: z.array(z.string()).default([]).meta({
    value: 'dir',
    repeatable: true,
    description: 'a PKUSEG model folder, or a folder of them, to add to the lattice',
  }),
  engine: z
    .enum(ENGINES)
    .default('onnx')
    .meta({ value: 'name', description: 'onnx, or tfjs (slower; needs `zhaiyao setup-tensorflow`)' }),
  device: z
    .enum(DEVICES)
    .default('cpu')
    .meta({ value: 'name', description: `where the model runs: ${DEVICES.join(', ')}` }),
};

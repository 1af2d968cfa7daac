import { availableParallelism } from 'node:os';
import type { Command } from 'commander';
import { z } from 'zod';
import { defineCommand } from '#platform/settings';
import { modelSettings } from '#summarize/settings';

const positive = z.coerce.number().positive();

export function addTrainCommand(program: Command): void {
  defineCommand(program, {
    usage: 'train <file...>',
    description:
      'train a model on JSON Lines of {"text", "summary"} or on LCSTS PART files; FILE=3 weighs a file, ' +
      "FILE=1..3 changes its weight over the run, and the model writes in the first file's style",
    settings: {
      out: z
        .string('required')
        .meta({ value: 'dir', description: 'model folder to write; a checkpoint in it is resumed' }),
      preset: z
        .enum(['small', 'paper', 'selector', 'abridger', 'small-selector', 'bert-selector'])
        .default('small')
        .meta({
          value: 'name',
          description:
            'the parts of a model that abridges: abridger, small-selector, bert-selector; of one that writes ' +
            'freely: small (for two cores), paper (for a GPU), selector',
        }),
      minutes: positive.optional().meta({ value: 'n', description: 'time budget, over all resumed runs' }),
      pairs: positive
        .int()
        .optional()
        .meta({ value: 'n', description: 'budget in pairs, over all resumed runs' }),
      valid: z.array(z.string()).default([]).meta({
        value: 'file',
        repeatable: true,
        description: 'pairs whose loss is shown at each checkpoint',
      }),
      from: z.string().optional().meta({ value: 'dir', description: 'model folder to fine-tune' }),
      architecture: z.enum(['lccn', 'copy-transformer', 'transformer']).default('lccn').meta({
        value: 'name',
        description: "lccn, or one of the paper's baselines: copy-transformer, transformer",
      }),
      embeddingsFrom: z
        .string()
        .optional()
        .meta({ value: 'name|dir', description: "start the embeddings from this BERT's" }),
      bert: modelSettings.bert,
      bertLayers: positive.int().optional().meta({
        value: 'n',
        description: "how many of its BERT's layers a new selector reads, in place of the preset's",
      }),
      pkuseg: modelSettings.pkuseg,
      processes: positive
        .int()
        .default(2)
        .meta({ value: 'n', description: 'processes that share each batch and the threads, on a CPU' }),
      batch: positive
        .int()
        .optional()
        .meta({ value: 'n', description: "pairs in a step, in place of the preset's" }),
      checkpointMinutes: positive.default(5).meta({ value: 'n', description: 'time between checkpoints' }),
      threads: positive
        .int()
        .default(availableParallelism())
        .meta({ value: 'n', description: 'CPU threads' }),
      seed: z.coerce
        .number()
        .int()
        .default(1)
        .meta({ value: 'n', description: 'seed of the first weights and the order of pairs' }),
    },
    async run(settings, files) {
      const { train } = await import('#training');
      const stop = new AbortController();
      for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => stop.abort());
      console.log(JSON.stringify(await train(files, { ...settings, signal: stop.signal })));
    },
  });

  defineCommand(program, {
    usage: 'setup-tensorflow',
    description: 'install the native TensorFlow that `train` and `--engine tfjs` need',
    settings: {
      libtensorflow: z.string().optional().meta({
        value: 'dir',
        description:
          "build against this prefix (with include/ and lib/) instead of downloading its makers' library",
      }),
    },
    async run({ libtensorflow }) {
      const { loadTensorflow, nativeBackend, setUpTensorflow } = await import('#tensor');
      const folder = setUpTensorflow(libtensorflow);
      const { isUsingGpuDevice } = nativeBackend(loadTensorflow({ threads: 1 }));
      console.log(`TensorFlow is ready in ${folder}, and runs on the ${isUsingGpuDevice ? 'GPU' : 'CPU'}`);
    },
  });
}

import type { Engine, EngineSettings, Outputs } from '../engine.js';
import { declaredWeights } from '../initial-weights.js';
import { weightFor } from '../ops.js';
import { compilePadded } from '../seq2seq/padded-batch.js';
import { compileTrees } from '../seq2seq/trees.js';
import type { HostTensor } from '../tensors.js';
import { loadTensorflow } from './tensorflow.js';
import { TfjsOps } from './tfjs-ops.js';

export function openTfjsEngine(settings: EngineSettings): Engine {
  const tf = loadTensorflow(settings);
  return {
    compileSeq2Seq(network, weights) {
      return compilePadded(this, network, weights);
    },
    compileTrees(network, weights) {
      return compileTrees(this, network, weights, { alone: false });
    },
    compile(graph, weights, { isResident = () => false } = {}) {
      const tensors = new Map(
        declaredWeights(graph).map((spec) => [
          spec.name,
          tf.tensor(weightFor(weights, spec).data, spec.shape),
        ]),
      );
      return Promise.resolve({
        async run(feed) {
          const outputs = tf.tidy(() => graph(new TfjsOps(tf, ({ name }) => tensors.get(name)!, feed)));
          const results: Outputs = { host: {}, resident: {} };
          for (const [name, tensor] of Object.entries(outputs)) {
            if (isResident(name)) {
              results.resident[name] = tensor;
              continue;
            }
            results.host[name] = { data: await tensor.data(), shape: tensor.shape } as HostTensor;
            tensor.dispose();
          }
          return results;
        },
      });
    },
  };
}

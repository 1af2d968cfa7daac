import { pathToFileURL } from 'node:url';
import type { Predictor, ModelReference, OpenPredictor, WorkerReply, WorkerRequest } from './types.js';

type AnyPredictor = Predictor<unknown, unknown, unknown>;

/** How ONNX Runtime, TensorFlow, CUDA, Vulkan and V8 say it. */
const OUT_OF_MEMORY =
  /out.?of.?(device.?)?memory|\bOOM\b|bad_alloc|failed to allocate|alloc(ation)?.failed|resource.?exhausted/i;

let openFolder: (folder?: string) => Promise<AnyPredictor>;
let ownPredictor: AnyPredictor;
const otherPredictors = new Map<string, AnyPredictor>();
/** For each predictor, the last input that it ran without an error. */
const goodInputs = new Map<AnyPredictor, unknown>();

async function predictorFor(model?: ModelReference): Promise<AnyPredictor> {
  if (!model || model.version === ownPredictor.version) return ownPredictor;
  const predictor = otherPredictors.get(model.version) ?? (await openFolder(model.folder));
  otherPredictors.set(predictor.version!, predictor);
  if (predictor.version === model.version) return predictor;
  throw new Error(`${model.folder} now holds the model ${predictor.version}, not ${model.version}`);
}

async function run(predictor: AnyPredictor, inputs: unknown[]): Promise<WorkerReply<unknown[]>> {
  try {
    const value = await predictor.run(inputs);
    goodInputs.set(predictor, inputs[0]);
    return { value };
  } catch (error) {
    const { message } = error as Error;
    if (OUT_OF_MEMORY.test(message)) return { fault: 'memory', message };
    // Before a post takes the blame: a predictor that fails on what it ran before is itself broken.
    if (inputs.length === 1 && goodInputs.has(predictor))
      await predictor.run([goodInputs.get(predictor)]).catch(giveUp);
    return { fault: 'post', message };
  }
}

function giveUp(error: Error): never {
  console.error(`the inference predictor no longer works: ${error.message}`);
  process.exit(1);
}

async function answer(request: WorkerRequest): Promise<WorkerReply<unknown>> {
  if ('run' in request) return run(await predictorFor(request.run.model), request.run.inputs);
  const { predictorModule, settings } = request.open;
  const loaded = (await import(pathToFileURL(predictorModule).href)) as {
    default: OpenPredictor<unknown, unknown, unknown, unknown>;
  };
  openFolder = (folder) => loaded.default(settings, folder);
  ownPredictor = await openFolder();
  return { value: ownPredictor.info };
}

process.on('message', (request: WorkerRequest) => {
  void answer(request)
    .catch((error: Error): WorkerReply<never> => ({ fault: 'model', message: error.message }))
    .then((reply) => process.send!(reply, () => undefined));
});
// The channel closes however the parent ends, kill -9 included.
process.on('disconnect', () => process.exit(0));
// Ctrl-C and a service manager signal the whole process group, and the parent still has posts to finish.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => undefined);

import { pathToFileURL } from 'node:url';
import { Worker } from 'node:worker_threads';
import type { ModelReference, OpenPredictor, Predictor, WorkerReply, WorkerRequest } from './types.js';

type AnyPredictor = Predictor<unknown, unknown, unknown>;

/** How ONNX Runtime, TensorFlow, CUDA, Vulkan and V8 say it. */
const OUT_OF_MEMORY =
  /out.?of.?(device.?)?memory|\bOOM\b|bad_alloc|failed to allocate|alloc(ation)?.failed|resource.?exhausted/i;

let open: (model?: ModelReference) => Promise<AnyPredictor>;
/** By version. The pool's own model has none. */
const predictors = new Map<string | undefined, AnyPredictor>();

async function predictorFor(model?: ModelReference): Promise<AnyPredictor> {
  if (!predictors.has(model?.version)) predictors.set(model?.version, await open(model));
  return predictors.get(model?.version)!;
}

async function run(predictor: AnyPredictor, inputs?: unknown[]): Promise<WorkerReply<unknown[]>> {
  try {
    return { value: await predictor.run(inputs ?? [await predictor.sample()]) };
  } catch (error) {
    const message = error instanceof Error ? error.message : String(error);
    return { fault: OUT_OF_MEMORY.test(message) ? 'memory' : 'error', message };
  }
}

async function answer(request: WorkerRequest): Promise<WorkerReply<unknown>> {
  if ('run' in request) return run(await predictorFor(request.run.model), request.run.inputs);
  if ('check' in request) return run(await predictorFor(request.check.model));
  const { predictorModule, settings } = request.open;
  const loaded = (await import(pathToFileURL(predictorModule).href)) as {
    default: OpenPredictor<unknown, unknown, unknown, unknown>;
  };
  open = (model) => loaded.default(settings, model);
  return { value: (await predictorFor()).info };
}

new Worker(new URL('echo.worker.js', import.meta.url));
process.on('message', (request: WorkerRequest) => {
  void answer(request)
    .catch((error: Error): WorkerReply<never> => ({ fault: 'model', message: error.message }))
    .then((reply) => process.send!(reply, () => undefined));
});
// Ctrl-C and a service manager signal the whole process group, and the parent still has posts to finish.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => undefined);

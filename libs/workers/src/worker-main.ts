import { pathToFileURL } from 'node:url';
import type { Engine, ModelReference, OpenEngine, WorkerReply, WorkerRequest } from './types.js';

type AnyEngine = Engine<unknown, unknown, unknown>;

/** How ONNX Runtime, TensorFlow, CUDA, Vulkan and V8 say it. */
const OUT_OF_MEMORY =
  /out.?of.?(device.?)?memory|\bOOM\b|bad_alloc|failed to allocate|alloc(ation)?.failed|resource.?exhausted/i;

let openFolder: (folder?: string) => Promise<AnyEngine>;
let ownEngine: AnyEngine;
const otherEngines = new Map<string, AnyEngine>();
/** For each engine, the last input that it ran without an error. */
const goodInputs = new Map<AnyEngine, unknown>();

async function engineFor(model?: ModelReference): Promise<AnyEngine> {
  if (!model || model.version === ownEngine.version) return ownEngine;
  const engine = otherEngines.get(model.version) ?? (await openFolder(model.folder));
  otherEngines.set(engine.version!, engine);
  if (engine.version === model.version) return engine;
  throw new Error(`${model.folder} now holds the model ${engine.version}, not ${model.version}`);
}

async function run(engine: AnyEngine, inputs: unknown[]): Promise<WorkerReply<unknown[]>> {
  try {
    const value = await engine.run(inputs);
    goodInputs.set(engine, inputs[0]);
    return { value };
  } catch (error) {
    const { message } = error as Error;
    if (OUT_OF_MEMORY.test(message)) return { fault: 'memory', message };
    // Before a post takes the blame: an engine that fails on what it ran before is itself broken.
    if (inputs.length === 1 && goodInputs.has(engine))
      await engine.run([goodInputs.get(engine)]).catch(giveUp);
    return { fault: 'post', message };
  }
}

function giveUp(error: Error): never {
  console.error(`the inference engine no longer works: ${error.message}`);
  process.exit(1);
}

async function answer(request: WorkerRequest): Promise<WorkerReply<unknown>> {
  if ('run' in request) return run(await engineFor(request.run.model), request.run.inputs);
  const { engineModule, settings } = request.open;
  const loaded = (await import(pathToFileURL(engineModule).href)) as {
    default: OpenEngine<unknown, unknown, unknown, unknown>;
  };
  openFolder = (folder) => loaded.default(settings, folder);
  ownEngine = await openFolder();
  return { value: ownEngine.info };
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

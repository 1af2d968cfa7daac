import { InferenceSession, Tensor } from 'onnxruntime-node';
import type { Device, Engine, EngineSettings, Feed, Outputs, Program, ResidentTensor } from '../engine.js';
import { weightFor } from '../ops.js';
import { compilePadded } from '../seq2seq/padded-batch.js';
import { compileRagged } from '../seq2seq/ragged-batch.js';
import { compileTrees } from '../seq2seq/trees.js';
import { freeNow, type HostTensor } from '../tensors.js';
import { INT8_OPS } from './int8-ops.js';
import { OnnxGraph } from './onnx-graph.js';
import { OnnxOps } from './onnx-ops.js';

const REMEDIES: Record<Exclude<Device, 'cpu'>, string> = {
  cuda:
    "install an NVIDIA driver, CUDA and cuDNN (docs/gpu.md has the versions), and ONNX Runtime's CUDA provider with " +
    '`ONNXRUNTIME_NODE_INSTALL=cuda12 npm rebuild onnxruntime-node`',
  webgpu: "install your GPU's driver (on Linux its Vulkan driver and the loader, Debian's libvulkan1)",
};

/** An output that goes back into a graph. The binding copies it to JavaScript on every device but WebGPU. */
class Resident implements ResidentTensor {
  constructor(readonly tensor: Tensor) {}

  dispose(): void {
    if (this.tensor.location === 'cpu') freeNow([this.tensor.data as Float32Array]);
    this.tensor.dispose();
  }
}

function toOnnx(name: string, value: Feed[string] | undefined): Tensor {
  if (!value) throw new Error(`the graph needs the input ${name}`);
  if ('dispose' in value) return (value as Resident).tensor;
  const { data, shape } = value;
  return data instanceof Float32Array ? new Tensor('float32', data, shape) : new Tensor('int32', data, shape);
}

async function createSession(
  model: Uint8Array,
  residentOutputs: string[],
  { device, threads }: EngineSettings,
): Promise<InferenceSession> {
  const onGpu = Object.fromEntries(residentOutputs.map((name) => [name, 'gpu-buffer' as const]));
  try {
    return await InferenceSession.create(model, {
      executionProviders: [device],
      intraOpNumThreads: threads,
      interOpNumThreads: 1,
      // Shapes differ from one run to the next, so a memory plan for each would only pile up.
      enableMemPattern: false,
      logSeverityLevel: 3,
      // A thread that spins for work takes its core from the next graph, and from the other stages.
      extra: { session: { intra_op: { allow_spinning: '0' } } },
      // The Node binding keeps outputs on the device for WebGPU alone.
      ...(device === 'webgpu' && { preferredOutputLocation: onGpu }),
    });
  } catch (cause) {
    if (device === 'cpu') throw cause;
    throw new Error(
      `--device ${device} is not available: ${REMEDIES[device]}. (${(cause as Error).message})`,
      {
        cause,
      },
    );
  }
}

/** Made apart from `compile`, whose scope would keep a second copy of the weights alive. */
const programOf = (session: InferenceSession, isResident?: (output: string) => boolean): Program => ({
  async run(feed) {
    const inputs = Object.fromEntries(session.inputNames.map((name) => [name, toOnnx(name, feed[name])]));
    const results: Outputs = { host: {}, resident: {} };
    for (const [name, tensor] of Object.entries(await session.run(inputs))) {
      if (isResident?.(name)) results.resident[name] = new Resident(tensor);
      else results.host[name] = { data: tensor.data, shape: [...tensor.dims] } as HostTensor;
    }
    return results;
  },
});

export function openOnnxEngine(settings: EngineSettings): Engine {
  return {
    compileSeq2Seq(network, weights) {
      return (settings.device === 'cpu' ? compileRagged : compilePadded)(this, network, weights);
    },
    compileTrees(network, weights) {
      return compileTrees(this, network, weights, { alone: settings.device === 'cpu' });
    },
    async compile(graph, weights, { isResident, int8 } = {}) {
      const onnx = new OnnxGraph();
      const Recorder = int8 && settings.device === 'cpu' ? INT8_OPS[int8] : OnnxOps;
      const outputs = graph(new Recorder(onnx, (spec) => weightFor(weights, spec)));
      const resident = isResident ? Object.keys(outputs).filter(isResident) : [];
      return programOf(await createSession(onnx.serialize(outputs), resident, settings), isResident);
    },
  };
}

import type { Engine, EngineSettings } from './engine.js';

/** The systems for which onnxruntime-node holds a binary. */
const ONNX_SYSTEMS = ['linux x64', 'linux arm64', 'darwin arm64', 'win32 x64', 'win32 arm64'];

function requireOnnxBinary(): void {
  const system = `${process.platform} ${process.arch}`;
  if (ONNX_SYSTEMS.includes(system)) return;
  throw new Error(
    system === 'darwin x64'
      ? 'ONNX Runtime has no build for Intel Macs. Use Docker, or on Apple silicon an arm64 Node.js'
      : `ONNX Runtime has no build for ${system}, only for ${ONNX_SYSTEMS.join(', ')}`,
  );
}

export async function openEngine(settings: EngineSettings): Promise<Engine> {
  if (settings.engine === 'tfjs') return (await import('./tfjs/tfjs-engine.js')).openTfjsEngine(settings);
  requireOnnxBinary();
  // ONNX Runtime reads this as it loads. Otherwise it keeps a device id, and reports to its makers.
  process.env.ORT_DISABLE_TELEMETRY = '1';
  return (await import('./onnx/onnx-engine.js')).openOnnxEngine(settings);
}

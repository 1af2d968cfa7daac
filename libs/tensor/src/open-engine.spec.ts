import { afterEach, expect, it, vi } from 'vitest';
import { openEngine } from './open-engine.js';

afterEach(() => vi.restoreAllMocks());

it.each([
  ['darwin', 'x64', 'no build for Intel Macs'],
  ['linux', 'ppc64', 'no build for linux ppc64'],
])('says that ONNX Runtime cannot run on %s %s', async (platform, arch, message) => {
  vi.spyOn(process, 'platform', 'get').mockReturnValue(platform);
  vi.spyOn(process, 'arch', 'get').mockReturnValue(arch);
  await expect(openEngine({ engine: 'onnx', device: 'cpu', threads: 1 })).rejects.toThrow(message);
});

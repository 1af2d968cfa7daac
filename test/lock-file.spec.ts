import { expect, it } from 'vitest';
import lock from '../package-lock.json';
import manifest from '../package.json';

it('`npm ci` downloads neither CUDA nor TensorFlow', () => {
  // npm adds this field when it updates the package. CONTRIBUTING.md says why it must go again.
  expect(lock.packages['node_modules/onnxruntime-node']).not.toHaveProperty('hasInstallScript');
  expect(Object.keys(lock.packages)).not.toContain('node_modules/@tensorflow/tfjs-node-gpu');
  expect(lock.packages[''].peerDependencies).toEqual(manifest.peerDependencies);
});

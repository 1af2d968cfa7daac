import { rm, writeFile } from 'node:fs/promises';
import { encodeSafetensors, type Weights } from '#tensor';

/** Tensors pass between processes as files, which is quicker than as messages. */
export async function handOver(path: string, tensors: Weights): Promise<string> {
  // A new file stays in memory, where one that is written over is flushed to the disk.
  await rm(path, { force: true });
  await writeFile(path, encodeSafetensors(tensors, 'F32'));
  return path;
}

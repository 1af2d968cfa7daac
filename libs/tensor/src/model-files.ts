import { readFile, rename, writeFile } from 'node:fs/promises';
import { z } from 'zod';

export async function readJsonFile<Value>(path: string, schema: z.ZodType<Value>): Promise<Value> {
  try {
    return schema.parse(JSON.parse(await readFile(path, 'utf8')));
  } catch (cause) {
    const reason = cause instanceof z.ZodError ? z.prettifyError(cause) : (cause as Error).message;
    throw new Error(`cannot read the model file ${path}: ${reason}`, { cause });
  }
}

/** A kill at any moment leaves the old file or the new one. */
export async function writeAtomically(path: string, content: string | Uint8Array): Promise<void> {
  await writeFile(`${path}.partial`, content, { flush: true });
  await rename(`${path}.partial`, path);
}

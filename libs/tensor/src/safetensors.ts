import { open } from 'node:fs/promises';
import { Float16Array } from '@petamoriken/float16';
import { sizeOf, type Weights } from './tensors.js';

interface Entry {
  dtype: string;
  shape: number[];
  data_offsets: [number, number];
}

const LENGTH_BYTES = 8;
const ARRAY_TYPES = { F32: Float32Array, F16: Float16Array };
let halfValues: Float32Array | undefined;
export type Precision = keyof typeof ARRAY_TYPES;

/** By a table of all 65,536 values, since converting each weight would take most of a worker's start. */
function widen(halves: Uint16Array): Float32Array {
  halfValues ??= Float32Array.from(
    new Float16Array(Uint16Array.from({ length: 2 ** 16 }, (_, bits) => bits).buffer),
  );
  const values = new Float32Array(halves.length);
  for (let cell = 0; cell < halves.length; cell++) values[cell] = halfValues[halves[cell]];
  return values;
}

export function encodeSafetensors(weights: Weights, precision: Precision): Buffer {
  const header: Record<string, Entry> = {};
  let offset = 0;
  const bodies = [...weights].map(([name, { data, shape }]) => {
    const body = Buffer.from(new ARRAY_TYPES[precision](data).buffer);
    header[name] = { dtype: precision, shape, data_offsets: [offset, (offset += body.length)] };
    return body;
  });
  const json = JSON.stringify(header);
  const padded = Buffer.from(json.padEnd(Math.ceil(json.length / LENGTH_BYTES) * LENGTH_BYTES));
  const length = Buffer.alloc(LENGTH_BYTES);
  length.writeBigUInt64LE(BigInt(padded.length));
  return Buffer.concat([length, padded, ...bodies]);
}

/** Reads only the tensors to which `rename` gives a name, so that a few layers of a large file are cheap. */
export async function readSafetensors(
  path: string,
  rename: (name: string) => string | undefined = (name) => name,
): Promise<Weights> {
  const file = await open(path);
  try {
    const { size } = await file.stat();
    const read = async (start: number, length: number): Promise<ArrayBuffer> => {
      if (start + length > size) throw new Error(`${path} is cut short, or is not a safetensors file`);
      return (await file.read(new Uint8Array(length), 0, length, start)).buffer.buffer;
    };
    const headerLength = Number(Buffer.from(await read(0, LENGTH_BYTES)).readBigUInt64LE());
    const header = JSON.parse(Buffer.from(await read(LENGTH_BYTES, headerLength)).toString()) as Record<
      string,
      Entry
    >;

    const weights: Weights = new Map();
    for (const [storedName, { dtype, shape, data_offsets }] of Object.entries(header)) {
      const name = storedName === '__metadata__' ? undefined : rename(storedName);
      if (name === undefined) continue;
      if (!(dtype in ARRAY_TYPES))
        throw new Error(`${path}: ${storedName} is ${dtype}; only F32 and F16 are read`);
      const length = sizeOf(shape) * ARRAY_TYPES[dtype as Precision].BYTES_PER_ELEMENT;
      const bytes = await read(LENGTH_BYTES + headerLength + data_offsets[0], length);
      const data = dtype === 'F32' ? new Float32Array(bytes) : widen(new Uint16Array(bytes));
      weights.set(name, { data, shape });
    }
    return weights;
  } finally {
    await file.close();
  }
}

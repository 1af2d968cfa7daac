export interface FloatTensor {
  data: Float32Array;
  shape: number[];
}

export interface IndexTensor {
  data: Int32Array;
  shape: number[];
}

/** A tensor in JavaScript's memory. */
export type HostTensor = FloatTensor | IndexTensor;
export type Weights = Map<string, FloatTensor>;

export const sizeOf = (shape: number[]): number => shape.reduce((size, side) => size * side, 1);

export function floats(shape: number[], fill = 0): FloatTensor {
  const data = new Float32Array(sizeOf(shape));
  return { data: fill === 0 ? data : data.fill(fill), shape };
}

export const indices = (shape: number[]): IndexTensor => ({ data: new Int32Array(sizeOf(shape)), shape });

export const indexList = (values: number[]): IndexTensor => ({
  data: new Int32Array(values),
  shape: [values.length],
});

/** Added to a logit, it makes the probability exactly zero, and never the NaN that infinity can. */
export const MASKED = -1e9;

const { port1: closedPort } = new MessageChannel();
closedPort.close();

/** A buffer sent nowhere is freed at once. Left to the collector, large ones force a full collection every few posts. */
export function freeNow(arrays: HostTensor['data'][]): void {
  closedPort.postMessage(
    null,
    arrays.map(({ buffer }) => buffer as ArrayBuffer),
  );
}

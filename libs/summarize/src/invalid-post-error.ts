/** One post of a batch is malformed, or the model fails on it. Trying it again will not help. */
export class InvalidPostError extends Error {
  override readonly name = 'InvalidPostError';

  constructor(
    /** The post's place in the batch, from 0. */
    readonly index: number,
    readonly reason: string,
  ) {
    super(`post ${index}: ${reason}`);
  }
}

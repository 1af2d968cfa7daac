/** A fault of the post itself, which no retry will mend. */
export class PostError extends Error {}

export interface Warning {
  /** The same words for every post with the same trouble, so that they can be counted. */
  cause: string;
  value?: string;
}

export const warningOf = (cause: string, value: unknown): Warning => ({
  cause,
  value: (typeof value === 'string' ? value : JSON.stringify(value)).slice(0, 40).toWellFormed(),
});

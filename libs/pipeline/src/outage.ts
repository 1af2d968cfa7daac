import { BusUnavailableError } from '#bus';
import { isUnreachable } from '#store';
import { InferenceUnavailableError } from '#workers';

export class OverdueError extends Error {}

/** Whether an error is no fault of any post, so that waiting may cure it. */
export const isOutage = (error: unknown): boolean =>
  [BusUnavailableError, InferenceUnavailableError, OverdueError].some((kind) => error instanceof kind) ||
  isUnreachable(error);

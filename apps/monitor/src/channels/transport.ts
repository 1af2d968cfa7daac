import type { Message } from './message.js';

/** How one kind of channel sends. */
export interface Transport {
  /** The pause between two messages that keeps within the service's rate limit. */
  readonly intervalSeconds: number;
  fits(message: Message): boolean;
  send(message: Message, signal: AbortSignal): Promise<void>;
}

interface Verdict {
  /** The service will never take this content, whereas another failure may pass or be mended. */
  refused?: boolean;
  /** Nothing is gained by sending it again, whole or in parts. */
  final?: boolean;
  /** How long the service wants to be left alone. */
  pauseSeconds?: number;
}

export class SendError extends Error {
  constructor(
    message: string,
    readonly verdict: Verdict = {},
  ) {
    super(message);
  }
}

import { SendError } from './transport.js';

/** What a service's error codes mean. Any other is tried again. */
export interface RobotCodes {
  /** For each code of its rate limit, the seconds to wait. */
  tooFast: Record<number, number>;
  /** The content is too long, or is not allowed. */
  refused: number[];
}

function parsed(answer: string): Record<string, unknown> {
  try {
    return (JSON.parse(answer) as Record<string, unknown> | null) ?? {};
  } catch {
    return {};
  }
}

/** The chat services answer an error with HTTP 200 too: only a code of 0 means that the message was taken. */
export function checkAnswer(answer: string, { tooFast, refused }: RobotCodes): void {
  const fields = parsed(answer);
  const code = fields.errcode ?? fields.code ?? fields.StatusCode;
  if (code === 0) return;
  if (typeof code !== 'number')
    throw new SendError("the answer is not a robot's: check the address and its kind");
  throw new SendError(`error ${code}: ${String(fields.errmsg ?? fields.msg)}`, {
    refused: refused.includes(code),
    pauseSeconds: tooFast[code],
  });
}

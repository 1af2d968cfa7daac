import { setTimeout as sleep } from 'node:timers/promises';

const REQUEST_TIMEOUT_MS = 120_000;
const RESTART_PATIENCE_MS = 120_000;
const LONGEST_PAUSE_SECONDS = 60;
const BUSY = [429, 503];
/** What a proxy answers while the server behind it restarts. */
const AWAY = [502, 504];

type Attempt<Answer> = { answer: Answer } | { trouble: string; retryAfter?: number };

/** Posts to the server, waiting for as long as it is busy and through a restart. Every request may be repeated. */
export class PatientClient {
  private hasAnswered = false;
  private lastTrouble?: string;

  constructor(
    private readonly server: { url: string; token?: string },
    private readonly tell: (message: string) => void,
  ) {}

  async post<Answer>(route: string, body: unknown): Promise<Answer> {
    let deadline = Date.now() + RESTART_PATIENCE_MS;
    for (;;) {
      const attempt = await this.attempt<Answer>(route, JSON.stringify(body));
      if ('answer' in attempt) return attempt.answer;
      const { trouble, retryAfter } = attempt;
      if (retryAfter !== undefined) deadline = Date.now() + RESTART_PATIENCE_MS;
      if (!this.hasAnswered)
        throw new Error(`${trouble}: start \`zhaiyao serve\`, or give its address with --url`);
      if (Date.now() > deadline)
        throw new Error(`${trouble}: import again when it is back, which adds no post twice`);
      if (trouble !== this.lastTrouble) this.tell(`${trouble}: waiting`);
      this.lastTrouble = trouble;
      await sleep(1000 * Math.min(retryAfter ?? 1, LONGEST_PAUSE_SECONDS));
    }
  }

  private async attempt<Answer>(route: string, body: string): Promise<Attempt<Answer>> {
    const { url, token } = this.server;
    const request = new Request(url.replace(/\/*$/, route), {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...(token && { authorization: `Bearer ${token}` }) },
      body,
      signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS),
    });
    let response: Response;
    let text: string;
    try {
      response = await fetch(request);
      text = await response.text();
    } catch (error) {
      const { cause, message } = error as Error & { cause?: NodeJS.ErrnoException };
      return { trouble: `cannot reach ${url} (${cause?.code ?? cause?.message ?? message})` };
    }
    const { status, ok, headers } = response;
    if (AWAY.includes(status)) return { trouble: `${url} answered ${status}` };
    this.hasAnswered = true;
    if (BUSY.includes(status)) {
      return {
        trouble: `the server is busy (${status})`,
        retryAfter: Number(headers.get('retry-after')) || 1,
      };
    }
    if (status === 401) throw new Error(`${url} needs its API token: give it with --token or ZHAIYAO_TOKEN`);
    if (!ok || !headers.get('content-type')?.includes('json')) {
      throw new Error(`${request.url} answered ${status}: ${text.slice(0, 200)}`);
    }
    return { answer: JSON.parse(text) as Answer };
  }
}

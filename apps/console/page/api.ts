import type { QueryFault } from '../../../libs/contracts/src/query.js';

export type Parameters = Record<string, string | undefined>;

/** The server answered, with this message of its own. */
export class ApiError extends Error {
  constructor(
    message: string,
    readonly status: number,
    /** Where a query cannot be read, and that query. */
    readonly fault?: QueryFault & { query: string },
  ) {
    super(message);
  }
}

let clockOffset = 0;

/** By the server's clock, as its last answer gave it. */
export const serverNow = (): number => Date.now() + clockOffset;

export function searchOf(parameters: Parameters): string {
  const given = Object.entries(parameters).filter((entry): entry is [string, string] => Boolean(entry[1]));
  return given.length > 0 ? `?${new URLSearchParams(given)}` : '';
}

/** Relative to the page, which a proxy may serve under any path, and without a login typed into its address. */
export const address = (route: string, parameters: Parameters = {}): string =>
  new URL(route + searchOf(parameters), location.origin + location.pathname).href;

/** The response, unless it is an error. `query` is the text that a query's fault would point into. */
export async function respond(url: string, options?: RequestInit, query = ''): Promise<Response> {
  const response = await fetch(url, options);
  clockOffset = Date.parse(response.headers.get('date') ?? '') - Date.now() || 0;
  if (response.ok) return response;
  const body = (await response.json().catch(() => ({}))) as { message?: string } & (
    QueryFault | { code?: never }
  );
  throw new ApiError(body.message ?? response.statusText, response.status, body.code && { ...body, query });
}

export async function get<Answer>(
  route: string,
  parameters: Parameters = {},
  signal?: AbortSignal,
): Promise<Answer> {
  return (await (await respond(address(route, parameters), { signal }, parameters.query)).json()) as Answer;
}

export async function send<Answer>(method: 'POST' | 'DELETE', route: string, body?: object): Promise<Answer> {
  const options = body && { headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
  const { query } = (body ?? {}) as { query?: string };
  return (await (await respond(address(route), { method, ...options }, query)).json()) as Answer;
}

/** Whether asking again cannot help. */
export const isRefusal = (error: unknown): boolean => error instanceof ApiError && error.status < 500;

/** Resolves after this long, or as soon as the signal aborts. */
export function pause(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const done = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', done);
      resolve();
    };
    const timer = setTimeout(done, ms);
    signal?.addEventListener('abort', done);
  });
}

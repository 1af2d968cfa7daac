const TIMEOUT_MS = 120_000;

export interface ServerAddress {
  url: string;
  token?: string;
}

/** The server, or what stands behind it, is away for now. */
export class ServerAwayError extends Error {}

/** GETs a route or, given a body, POSTs to it. A refusal becomes an error in the server's own words. */
export async function callServer<Answer>(
  { url, token }: ServerAddress,
  route: string,
  body?: object,
  method = body ? 'POST' : 'GET',
): Promise<Answer> {
  const response = await fetch(url.replace(/\/*$/, route), {
    method,
    body: JSON.stringify(body),
    headers: token ? { authorization: `Bearer ${token}` } : {},
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch((error: Error & { cause?: NodeJS.ErrnoException }) => {
    const cause = error.cause?.code ?? error.cause?.message ?? error.message;
    throw new ServerAwayError(
      `no server answers at ${url} (${cause}): start \`zhaiyao serve\`, or name it with --url`,
    );
  });
  if (response.status === 401) throw new Error(`${url} wants its API token, from --token or ZHAIYAO_TOKEN`);
  const answer = (await response.json().catch(() => undefined)) as
    (Answer & { message?: string }) | undefined;
  if (response.ok && answer) return answer;
  const Failure = response.status > 500 ? ServerAwayError : Error;
  throw new Failure(answer?.message ?? `${url} answered ${response.status}, and not as zhaiyao does`);
}

import type { Status } from '../../../libs/contracts/src/api.js';
import type { Page, Preview, Trends } from '../src/answers.js';

export interface Answers {
  'v1/summaries': Page;
  'v1/summaries/trends': Trends;
  'v1/preview': Preview;
  'v1/status': Status;
}

/** The server answered, with this message of its own. */
export class ApiError extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

/** Relative to the page, which a proxy may serve under any path, and without a login typed into its address. */
export function address(route: string, parameters: Record<string, string> = {}): string {
  const url = new URL(route, location.origin + location.pathname);
  url.search = new URLSearchParams(parameters).toString();
  return url.href;
}

export async function request<Route extends keyof Answers>(
  route: Route,
  parameters?: Record<string, string>,
  options?: RequestInit,
): Promise<Answers[Route]> {
  const response = await fetch(address(route, parameters), options);
  if (response.ok) return (await response.json()) as Answers[Route];
  const { message = response.statusText } = (await response.json().catch(() => ({}))) as { message?: string };
  throw new ApiError(message, response.status);
}

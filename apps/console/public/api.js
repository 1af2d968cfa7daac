/* global fetch, location, URL, URLSearchParams */

/** Relative to the page, which a proxy may serve under any path, and without a login typed into its address. */
export function address(route, parameters = {}) {
  const url = new URL(route, location.origin + location.pathname);
  url.search = new URLSearchParams(parameters);
  return url;
}

/** Rejects with the server's own message, and its `status` if it answered at all. */
export async function request(route, parameters, options) {
  const response = await fetch(address(route, parameters), options);
  if (response.ok) return response.json();
  const { message = response.statusText } = await response.json().catch(() => ({}));
  throw Object.assign(new Error(message), { status: response.status });
}

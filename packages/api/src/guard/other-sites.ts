import type { FastifyRequest } from 'fastify';

/** Whether a browser sent the request for a page of another origin. Another port of localhost is another origin too. */
export function comesFromAnotherSite({ headers, host }: FastifyRequest): boolean {
  const site = headers['sec-fetch-site'];
  if (site !== undefined) return site !== 'same-origin' && site !== 'none';
  // Browsers leave out Sec-Fetch-Site on plain HTTP to other machines, but always give a write its Origin.
  if (headers.origin === undefined) return false;
  return !URL.canParse(headers.origin) || new URL(headers.origin).host !== host;
}

/** Whether a user followed a link to one of our pages. The linking site cannot read the answer. */
export function opensPage({ method, headers, routeOptions }: FastifyRequest): boolean {
  return method === 'GET' && headers['sec-fetch-dest'] === 'document' && !routeOptions.url?.includes('/api/');
}

import type { Replies } from '../functions/api/routes/all.js';
import { href, type Query } from '../functions/queries/links.js';
import { splitList } from '../functions/queries/typed-names.js';
import { siteOf } from '../rules/targets.js';
import { recall } from './storage.js';

// Only types come from the routes, so the compiler checks the dashboard against the API and no server code is bundled.
export type Reply<Path extends keyof Replies> = Replies[Path];
export type Event = Reply<'events/{event_id}'>;
export type Evidence = Reply<'events/{event_id}/evidence'>;
export type Point = Reply<'series'>['results'][number];

export { href, type Query };

export const linkTo = (section: string, name: string, query?: Query): string =>
  href(`/${section}/${encodeURIComponent(name)}`, query);

/** The page of a target's site. Give the country, if there is one. */
export const siteLink = (target: string, query: Query): string => linkTo('sites', siteOf(target), query);

export const networkLink = (asn: number | undefined, query: Query = {}): string =>
  linkTo('networks', `AS${asn}`, query);

/** The URL of a route. A relative path is under `/api/v1/`. Values fill its `{placeholders}`, and the rest form the query. */
export function apiHref(path: string, values: Query = {}): string {
  const filled = path.replace(/\{(\w+)\}/g, (_, name: string) => encodeURIComponent(String(values[name])));
  const query = Object.fromEntries(Object.entries(values).filter(([name]) => !path.includes(`{${name}}`)));
  return href(path.startsWith('/') ? filled : `/api/v1/${filled}`, query);
}

/** A parameter of this page's address, which holds all of a view's state. */
export function parameter(name: string): string | undefined {
  return new URLSearchParams(location.search).get(name) || undefined;
}

/**
 * The values of these URL parameters, as lists. A parameter may repeat or hold commas, and absent ones are left out.
 */
export function parameters(...names: readonly string[]): Readonly<Record<string, readonly string[]>> {
  const valuesOf = (name: string): string[] => new URLSearchParams(location.search).getAll(name).flatMap(splitList);
  return Object.fromEntries(
    names.map((name) => [name, valuesOf(name)] as const).filter(([, values]) => values.length > 0),
  );
}

/** This page's address with some parameters changed. An empty one is taken out. */
export function withParameters(changes: Query): string {
  const present = new URLSearchParams(location.search);
  return href(location.pathname, {
    ...Object.fromEntries([...present.keys()].map((name) => [name, present.getAll(name)])),
    ...changes,
  });
}

export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** The gateway answers 429 to too many requests, and 500 or 503 when no function is free. */
const BUSY_STATUSES = [429, 500, 502, 503];
const RETRY_WAITS_MS = [300, 1000, 3000];

/**
 * Retries while the server is busy or unreachable. The delays have jitter, so that a page's requests do not retry
 * together.
 */
async function fetchWithRetries(url: string): Promise<Response> {
  // Bypass the browser's cache for reviewers, who must see their own marks at once.
  const options: RequestInit = recall('token') ? { cache: 'no-cache' } : {};
  for (const wait of RETRY_WAITS_MS) {
    const response = await fetch(url, options).catch(() => undefined);
    if (response && !BUSY_STATUSES.includes(response.status)) return response;
    await new Promise((resume) => setTimeout(resume, wait * (0.5 + Math.random())));
  }
  return fetch(url, options).catch(() => Promise.reject(new ApiError(0, 'The server cannot be reached')));
}

export async function fetchJson<Body>(url: string): Promise<Body> {
  return replyOf(await fetchWithRetries(url));
}

export async function replyOf<Body>(response: Response): Promise<Body> {
  if (response.ok) return (await response.json()) as Body;
  const { detail = response.statusText || `The server answered ${response.status}` } = (await response
    .json()
    .catch(() => ({}))) as {
    detail?: string | { loc: string[]; msg: string }[];
  };
  throw new ApiError(
    response.status,
    typeof detail === 'string' ? detail : detail.map(({ loc, msg }) => `${loc.at(-1)}: ${msg}`).join('; '),
  );
}

/** Calls a route, with the path and values that `apiHref` takes. */
export function get<Path extends keyof Replies>(path: Path, values?: Query): Promise<Reply<Path>> {
  return fetchJson(apiHref(path, values));
}

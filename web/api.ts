import type { ReplyOf } from '../functions/api/route.js';
import type { blocks } from '../functions/api/routes/blocks.js';
import type { candidates } from '../functions/api/routes/candidates.js';
import type { cells } from '../functions/api/routes/cells.js';
import type { event, events } from '../functions/api/routes/events.js';
import type { evidence } from '../functions/api/routes/evidence.js';
import type { exclusions } from '../functions/api/routes/exclusions.js';
import type { incidents } from '../functions/api/routes/explorer/incidents.js';
import type { owner } from '../functions/api/routes/explorer/names.js';
import type { countryCounts, networks } from '../functions/api/routes/explorer/totals.js';
import type { findings } from '../functions/api/routes/findings.js';
import type { analysis } from '../functions/api/routes/lists.js';
import type { middleboxes } from '../functions/api/routes/middleboxes.js';
import type { health, hours, status } from '../functions/api/routes/operations.js';
import type { countries, extent, sites } from '../functions/api/routes/places.js';
import type { rejects } from '../functions/api/routes/rejects.js';
import type { series } from '../functions/api/routes/series.js';
import { href, type Query } from '../functions/queries/links.js';
import { splitList } from '../functions/queries/typed-names.js';
import { siteOf } from '../rules/targets.js';
import { recall } from './storage.js';

// Only types come from the server's code, so the dashboard cannot drift from the API unnoticed.
export type Cells = ReplyOf<typeof cells>;
export type Cell = Cells['results'][number];
export type SeriesReply = ReplyOf<typeof series>;
export type Point = SeriesReply['results'][number];
export type Blocks = ReplyOf<typeof blocks>;
export type Health = ReplyOf<typeof health>;
export type Event = ReplyOf<typeof event>;
export type Events = ReplyOf<typeof events>;
export type Evidence = ReplyOf<typeof evidence>;
export type Judgments = ReplyOf<typeof analysis>;
export type Hours = ReplyOf<typeof hours>;
export type Status = ReplyOf<typeof status>;
export type Findings = ReplyOf<typeof findings>;
export type Candidates = ReplyOf<typeof candidates>;
export type Exclusions = ReplyOf<typeof exclusions>;
export type Countries = ReplyOf<typeof countries>;
export type Extent = ReplyOf<typeof extent>;
export type Middleboxes = ReplyOf<typeof middleboxes>;
export type Networks = ReplyOf<typeof networks>;
export type Incidents = ReplyOf<typeof incidents>;
export type Owner = ReplyOf<typeof owner>;
export type CountryCounts = ReplyOf<typeof countryCounts>;
export type Rejects = ReplyOf<typeof rejects>;
export type Sites = ReplyOf<typeof sites>;

export { href, type Query };

export const linkTo = (section: string, name: string, query?: Query): string =>
  href(`/${section}/${encodeURIComponent(name)}`, query);

/** The page of a target's site. Give the country, if there is one. */
export const siteLink = (target: string, query: Query): string => linkTo('sites', siteOf(target), query);

export const networkLink = (asn: number | undefined, query: Query = {}): string =>
  linkTo('networks', `AS${asn}`, query);

export function apiHref(path: string, query?: Query): string {
  return href(`/api/v1/${path}`, query);
}

/** A parameter of this page's address, which holds all of a view's state. */
export function parameter(name: string): string | undefined {
  return new URLSearchParams(location.search).get(name) || undefined;
}

/** Those of these parameters that the address has, each as a list: it may repeat, or hold values between commas. */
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

/** Asks again while the server is busy or out of reach. The waits vary, so that a page's requests do not return together. */
async function fetchPatiently(url: string): Promise<Response> {
  // A reviewer's own mark may have outdated what the browser kept.
  const options: RequestInit = recall('token') ? { cache: 'no-cache' } : {};
  for (const wait of RETRY_WAITS_MS) {
    const response = await fetch(url, options).catch(() => undefined);
    if (response && !BUSY_STATUSES.includes(response.status)) return response;
    await new Promise((resume) => setTimeout(resume, wait * (0.5 + Math.random())));
  }
  return fetch(url, options).catch(() => Promise.reject(new ApiError(0, 'The server cannot be reached')));
}

export async function fetchJson<Reply>(url: string): Promise<Reply> {
  return replyOf(await fetchPatiently(url));
}

export async function replyOf<Reply>(response: Response): Promise<Reply> {
  if (response.ok) return (await response.json()) as Reply;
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

export function get<Reply>(path: string, query?: Query): Promise<Reply> {
  return fetchJson(apiHref(path, query));
}

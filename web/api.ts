import type { ReplyOf } from '../functions/api/route.js';
import type { cells } from '../functions/api/routes/cells.js';
import type { event, events } from '../functions/api/routes/events.js';
import type { evidence } from '../functions/api/routes/evidence.js';
import type { analysis } from '../functions/api/routes/lists.js';
import type { hours, status } from '../functions/api/routes/operations.js';
import type { blockedNow, countries, extent, sites } from '../functions/api/routes/places.js';

// Only types come from the server's code, so the dashboard cannot drift from the API unnoticed.
export type Cells = ReplyOf<typeof cells>;
export type Cell = Cells['results'][number];
export type Event = ReplyOf<typeof event>;
export type Events = ReplyOf<typeof events>;
export type Evidence = ReplyOf<typeof evidence>;
export type Judgments = ReplyOf<typeof analysis>;
export type Hours = ReplyOf<typeof hours>;
export type Status = ReplyOf<typeof status>;
export type BlockedNow = ReplyOf<typeof blockedNow>;
export type Countries = ReplyOf<typeof countries>;
export type Extent = ReplyOf<typeof extent>;
export type Sites = ReplyOf<typeof sites>;

type Value = string | number | boolean | null | undefined;
export type Query = Readonly<Record<string, Value | readonly Value[]>>;

export function href(path: string, query: Query = {}): string {
  const pairs = Object.entries(query).flatMap(([name, values]) =>
    [values].flat().flatMap((value) => (value == null || value === '' ? [] : [[name, String(value)]])),
  );
  return pairs.length > 0 ? `${path}?${new URLSearchParams(pairs)}` : path;
}

export const linkTo = (section: string, name: string): string => `/${section}/${encodeURIComponent(name)}`;

export function apiHref(path: string, query?: Query): string {
  return href(`/api/v1/${path}`, query);
}

/** A parameter of this page's address, which holds all of a view's state. */
export function parameter(name: string): string | undefined {
  return new URLSearchParams(location.search).get(name) || undefined;
}

export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export async function fetchJson<Reply>(url: string): Promise<Reply> {
  const response = await fetch(url).catch(() => Promise.reject(new ApiError(0, 'The server cannot be reached')));
  if (response.ok) return (await response.json()) as Reply;
  const { detail = response.statusText } = (await response.json().catch(() => ({}))) as {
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

import { z } from 'zod';

export const metadataSchema = z.object({
  count: z.int().describe('-1 unless it was asked for, since counting costs a second query'),
  pages: z.int().describe('Always -1'),
  current_page: z.int(),
  limit: z.int(),
  offset: z.int(),
  next_url: z.string().nullable().describe('With every filter. Null on the last page'),
  query_time: z.number(),
});

export interface Page<Row> {
  readonly metadata: z.output<typeof metadataSchema>;
  readonly results: Row[];
}

export interface Window {
  readonly limit: number;
  readonly offset: number;
}

/** Reads one row more than the page holds, to learn whether there is a next page. */
export async function readPage<Row>(
  { limit, offset }: Window,
  url: URL,
  read: (window: Window) => Promise<Row[]>,
): Promise<Page<Row>> {
  const started = performance.now();
  const rows = await read({ limit: limit + 1, offset });
  const next = new URL(url);
  next.searchParams.set('offset', String(offset + limit));
  next.searchParams.set('limit', String(limit));
  return {
    metadata: {
      count: -1,
      pages: -1,
      current_page: Math.ceil(offset / limit) + 1,
      limit,
      offset,
      next_url: rows.length > limit ? next.href : null,
      query_time: Math.round(performance.now() - started) / 1000,
    },
    results: rows.slice(0, limit),
  };
}

import type { Context, Hono } from 'hono';
import { z } from 'zod';
import { toCsv } from './csv.js';
import { hasRows } from './openapi.js';
import { output } from './parameters.js';
import type { Queue } from './queue.js';
import type { Route, RouteServices } from './route.js';

/** Data changes hourly, so a few minutes in any cache cost little and spare the database. */
export const CACHE = { 'cache-control': 'public, max-age=300' };
export const NO_STORE = { 'cache-control': 'no-store' };

function isList(schema: z.core.$ZodType): boolean {
  return schema instanceof z.ZodArray || (schema instanceof z.ZodDefault && isList(schema.unwrap()));
}

/** Unknown parameters are ignored, and so are empty ones, which is how a form sends a field that was left alone. */
export function parametersOf<Schema extends z.ZodObject>(schema: Schema, c: Context): z.output<Schema> {
  const entries = Object.entries(schema.shape).map(([name, field]) => {
    const inPath = c.req.param(name);
    const values = inPath === undefined ? (c.req.queries(name) ?? []).filter((value) => value !== '') : [inPath];
    return [name, isList(field) ? values : values.at(-1)];
  });
  return schema.parse(Object.fromEntries(entries));
}

export function mountRoute(app: Hono, route: Route, services: RouteServices, queue: Queue): void {
  app.get(route.path.replace(/\{(\w+)\}/g, ':$1'), async (c) => {
    const { format, download, cite } = hasRows(route) ? parametersOf(output, c) : output.parse({});
    const input = parametersOf(route.input, c);
    const reply = await queue(c.req.raw.signal, (db) => route.run(input, { ...services, db, url: new URL(c.req.url) }));
    const name = route.path.replace('/api/v1/', '').replace(/\W+/g, '-');
    const headers = {
      ...(route.isLive ? NO_STORE : CACHE),
      ...(download && { 'content-disposition': `attachment; filename="${name}.${format.toLowerCase()}"` }),
    };
    if (format === 'JSON')
      return c.body(JSON.stringify(reply), 200, { ...headers, 'content-type': 'application/json' });
    // Only a route with results can be asked for CSV.
    const {
      result,
      results = [result].flat(),
      citation,
    } = reply as { result: object; results?: object[]; citation?: string };
    return c.body(toCsv(results, cite ? citation : undefined), 200, {
      ...headers,
      'content-type': 'text/csv; charset=utf-8',
    });
  });
}

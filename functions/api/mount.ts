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
  if (schema instanceof z.ZodDefault) return isList(schema.unwrap());
  if (schema instanceof z.ZodPipe) return schema.in instanceof z.ZodTransform && isList(schema.out);
  return schema instanceof z.ZodArray;
}

export const IGNORED_HEADER = 'x-ignored-parameters';
/** These keep the header within what proxies allow. */
const [MOST_IGNORED, LONGEST_NAME] = [20, 40];

/** The parameters that no schema knows. They are accepted, since old clients send them, and named in a header. */
export function noteIgnored(c: Context, ...schemas: z.ZodObject[]): string[] {
  const isKnown = (name: string): boolean =>
    schemas.some(({ shape }) => Object.hasOwn(shape, name)) && c.req.param(name) === undefined;
  const names = [...new Set(new URL(c.req.url).searchParams.keys())]
    .filter((name) => name !== '' && !isKnown(name))
    .slice(0, MOST_IGNORED)
    .map((name) => [...name].slice(0, LONGEST_NAME).join(''));
  if (names.length > 0) c.header(IGNORED_HEADER, names.map(encodeURIComponent).join(', '));
  return names;
}

/** An empty parameter is left out, since that is how a form sends a field that was left alone. */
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
    const ignored_parameters = noteIgnored(c, route.input, ...(hasRows(route) ? [output] : []));
    const reply = await queue(c.req.raw.signal, (db) => route.run(input, { ...services, db, url: new URL(c.req.url) }));
    const name = route.path.replace(/^\/api\/\w+\//, '').replace(/\W+/g, '-');
    const headers = {
      ...(route.isLive ? NO_STORE : CACHE),
      ...(download && { 'content-disposition': `attachment; filename="${name}.${format.toLowerCase()}"` }),
    };
    if (format === 'JSON') {
      // A reply of no shape of ours is a document, such as a raw measurement, and stays as it is.
      const isNoted = ignored_parameters.length > 0 && route.reply instanceof z.ZodObject;
      const body = JSON.stringify(isNoted ? { ignored_parameters, ...(reply as object) } : reply);
      return c.body(body, 200, { ...headers, 'content-type': 'application/json' });
    }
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

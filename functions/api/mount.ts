import type { Context, Hono } from 'hono';
import { z } from 'zod';
import { toCsv } from './csv.js';
import { hasRows } from './openapi.js';
import { output } from './parameters.js';
import type { Call, Route } from './route.js';

/** Data changes hourly, so a few minutes in any cache cost little and spare the database. */
export const CACHE = { 'cache-control': 'public, max-age=300' };
export const NO_STORE = { 'cache-control': 'no-store' };

/** Runs a request's work in the queue, with the services and the URL that it needs. */
export type Serve = <Reply>(c: Context, work: (call: Call) => Promise<Reply>) => Promise<Reply>;

function isList(schema: z.core.$ZodType): boolean {
  if (schema instanceof z.ZodDefault) return isList(schema.unwrap());
  if (schema instanceof z.ZodPipe) return schema.in instanceof z.ZodTransform && isList(schema.out);
  return schema instanceof z.ZodArray;
}

export const IGNORED_HEADER = 'x-ignored-parameters';
/** These limits keep the header within the size that proxies allow. */
const [MAX_IGNORED, LONGEST_NAME] = [20, 40];

/**
 * Returns the query parameters that no schema declares, and names them in a header. OONI's clients send some, so they
 * are no error.
 */
export function reportIgnored(c: Context, ...schemas: z.ZodObject[]): string[] {
  const isKnown = (name: string): boolean =>
    schemas.some(({ shape }) => Object.hasOwn(shape, name)) && c.req.param(name) === undefined;
  const names = [...new Set(new URL(c.req.url).searchParams.keys())]
    .filter((name) => name !== '' && !isKnown(name))
    .slice(0, MAX_IGNORED)
    .map((name) => [...name].slice(0, LONGEST_NAME).join(''));
  if (names.length > 0) c.header(IGNORED_HEADER, names.map(encodeURIComponent).join(', '));
  return names;
}

/** Parses the path and query parameters. Empty values are dropped, because a form sends its blank fields that way. */
export function parametersOf<Schema extends z.ZodObject>(schema: Schema, c: Context): z.output<Schema> {
  const entries = Object.entries(schema.shape).map(([name, field]) => {
    const inPath = c.req.param(name);
    const values = inPath === undefined ? (c.req.queries(name) ?? []).filter((value) => value !== '') : [inPath];
    return [name, isList(field) ? values : values.at(-1)];
  });
  return schema.parse(Object.fromEntries(entries));
}

export function mountRoute(app: Hono, route: Route, serve: Serve): void {
  app.get(route.path.replace(/\{(\w+)\}/g, ':$1'), async (c) => {
    const { format, download, cite } = hasRows(route) ? parametersOf(output, c) : output.parse({});
    const input = parametersOf(route.input, c);
    const ignored_parameters = reportIgnored(c, route.input, ...(hasRows(route) ? [output] : []));
    const reply = await serve(c, (call) => route.run(input, call));
    const name = route.path.replace(/^\/api\/\w+\//, '').replace(/\W+/g, '-');
    const headers = {
      ...(route.isLive ? NO_STORE : CACHE),
      ...(download && { 'content-disposition': `attachment; filename="${name}.${format.toLowerCase()}"` }),
    };
    if (format === 'JSON') {
      // Do not add a field to a free-form document, such as a raw measurement.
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

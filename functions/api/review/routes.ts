// The reviewers' routes. They are the only ones that write, or that reveal a mark's author and private note.
import { type Context, Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { deleteCookie, setCookie } from 'hono/cookie';
import { z } from 'zod';
import { ACCUSING_KINDS } from '../../../rules/event-kinds.js';
import { groupBy } from '../../platform/collections.js';
import type { Database } from '../../platform/database/database.js';
import { READING_COOKIE } from '../../platform/sign-in.js';
import { type Event, markEvent } from '../../queries/events.js';
import { withContext } from '../../queries/events-context.js';
import { exportLabels } from '../../queries/labels.js';
import { type HistoryEntry, readHistory, newMarkSchema } from '../../queries/marks.js';
import { readQueue } from '../../queries/review-queue.js';
import { requireEvent } from '../event-filter.js';
import { eventFilters, filterOf } from '../list-filter.js';
import { NO_STORE, parametersOf } from '../mount.js';
import { paging } from '../parameters.js';
import { type ApiServices, HttpError, siteUrl } from '../route.js';
import { described } from '../routes/events.js';
import type { Access, Caller } from './access.js';

export interface ReviewServices extends ApiServices {
  /** Sends the alert that a mark causes now, instead of with the next pipeline run. */
  afterMark(): Promise<void>;
}

export interface Review {
  readonly event: ReturnType<typeof described>;
  /** Oldest first. */
  readonly history: readonly HistoryEntry[];
}

export interface ReviewQueue {
  readonly n_waiting: number;
  readonly results: readonly Review[];
}

const MAX_BODY_BYTES = 100_000;
const MAX_QUEUE_PAGE = 200;

const queueInput = eventFilters.omit({ mark: true, status: true }).extend({
  limit: z.coerce.number().int().min(1).max(MAX_QUEUE_PAGE).default(20),
  offset: paging.offset,
});

/**
 * For optimistic locking, `seen` is the `marked_at` of the latest mark that the reviewer saw, or null if there was
 * none.
 */
const markInput = newMarkSchema.extend({ seen: z.string().nullable().optional() });

/** A second defence against CSRF. The first is that another site cannot add the bearer token to a request. */
function refuseOtherSites(c: Context, services: ApiServices): void {
  const [site, origin] = [c.req.header('sec-fetch-site'), c.req.header('origin')];
  const url = new URL(c.req.url);
  const own = [url.origin, new URL(siteUrl({ ...services, url })).origin];
  if (site ? site !== 'same-origin' && site !== 'none' : origin !== undefined && !own.includes(origin))
    throw new HttpError(403, 'This request came from another site');
}

async function bodyOf(c: Context): Promise<object> {
  const isJson = /^application\/json\b/i.test(c.req.header('content-type') ?? '');
  const body: unknown = isJson && (await c.req.json().catch(() => undefined));
  if (typeof body !== 'object' || body === null) throw new HttpError(400, 'Send a JSON object, as application/json');
  return body;
}

async function reviewsOf(db: Database, events: readonly Event[]): Promise<Review[]> {
  const histories = groupBy(await readHistory(db, ...events), ({ event_id }) => event_id);
  return (await withContext(db, events)).map((event) => ({
    event: described(event),
    history: histories.get(event.event_id) ?? [],
  }));
}

export function reviewRoutes(services: ReviewServices, access: Access): Hono<{ Variables: { caller: Caller } }> {
  const { db, logger } = services;
  const app = new Hono<{ Variables: { caller: Caller } }>();
  const reviewOf = async (id: string): Promise<Review[]> => reviewsOf(db, [await requireEvent(db, id)]);

  app.use(async (c, next) => {
    refuseOtherSites(c, services);
    c.set('caller', await access.identify(c));
    c.header('cache-control', NO_STORE['cache-control']);
    await next();
  });

  app.get('/session', (c) => {
    const secure = c.req.url.startsWith('https:');
    if (access.signIn.is_private)
      setCookie(c, READING_COOKIE, access.cookieFor(c), { httpOnly: true, sameSite: 'Lax', secure });
    return c.json(c.var.caller);
  });

  app.post('/sign-out', (c) => {
    deleteCookie(c, READING_COOKIE);
    return c.json({});
  });

  app.use(async (c, next) => {
    if (!c.var.caller.is_reviewer) throw new HttpError(403, 'This link only reads. To review, use `serve --review`');
    await next();
  });

  app.get('/queue', async (c) => {
    const { limit, offset, ...asked } = parametersOf(queueInput, c);
    const filter = await filterOf(db, { ...asked, mark: [], status: [] });
    const kinds = asked.kind.length > 0 ? filter.kinds : ACCUSING_KINDS;
    const { n_waiting, events } = await readQueue(db, { ...filter, kinds, limit, offset });
    return c.json({ n_waiting, results: await reviewsOf(db, events) } satisfies ReviewQueue);
  });

  app.get('/events/:id', async (c) => c.json((await reviewOf(c.req.param('id')))[0]));

  const tooLong = (c: Context): never => {
    // The rest of the body is not read, so the connection cannot serve another request.
    c.header('connection', 'close');
    throw new HttpError(413, `A mark may have ${MAX_BODY_BYTES / 1000} kB at most`);
  };
  app.post('/events/:id/marks', bodyLimit({ maxSize: MAX_BODY_BYTES, onError: tooLong }), async (c) => {
    const { name } = c.var.caller;
    const { seen, ...mark } = markInput.parse({ ...(await bodyOf(c)), ...(name !== null && { author: name }) });
    const event = await requireEvent(db, c.req.param('id'));
    const last = (await readHistory(db, event)).at(-1);
    if (seen !== undefined && seen !== (last?.marked_at ?? null))
      throw new HttpError(409, `${last?.author || 'Somebody'} has marked this event meanwhile, so yours was not saved`);
    await markEvent(db, event, mark);
    // A failure is only logged: the mark is stored, and the next pipeline run sends its alert.
    await services.afterMark().catch((error: unknown) => logger.error('Delivery was not started', { error }));
    return c.json((await reviewOf(event.event_id))[0], 201);
  });

  app.get('/labels', async (c) => c.json(await exportLabels(db, services.now())));
  return app;
}

import { type Context, Hono, type MiddlewareHandler } from 'hono';
import { compress } from 'hono/compress';
import { cors } from 'hono/cors';
import { secureHeaders } from 'hono/secure-headers';
import { z } from 'zod';
import { packageVersion } from '../platform/assets.js';
import type { Config } from '../platform/config-schema.js';
import type { Settings } from '../platform/database/engine.js';
import { isTransient } from '../platform/errors.js';
import { REVIEW_PATH, SIGN_IN_PAGE, type SignIn } from '../platform/sign-in.js';
import { type CheckResult, runChecks } from '../queries/health/checks.js';
import { PROMETHEUS_CONTENT_TYPE, prometheusText } from '../queries/health/prometheus.js';
import { mountFeed } from './feed.js';
import { CACHE, IGNORED_HEADER, mountRoute, NO_STORE, type Serve } from './mount.js';
import { openApiOf } from './openapi.js';
import { mountPages, readShell } from './pages.js';
import { NotServed, requestQueue, RETRY_AFTER_SECONDS } from './queue.js';
import { mountReport } from './report/mount.js';
import { type Access, linkAccess } from './review/access.js';
import { reviewRoutes, type ReviewServices } from './review/routes.js';
import { type ApiServices, BadParameter, HttpError, type RouteServices } from './route.js';
import { ROUTES } from './routes/all.js';

/** The settings of the API's own connection. At level 2, `readonly` refuses every write and still takes settings. */
export function readOnlySettings({ api }: Config): Settings {
  return { max_execution_time: api.max_seconds, max_memory_usage: 4e9, readonly: 2 };
}

const SELF = ["'self'"];
/**
 * The pages load nothing from other origins and run no inline script. Inline styles are allowed because Plot sets them.
 */
const CONTENT_POLICY = {
  defaultSrc: SELF,
  styleSrc: [...SELF, "'unsafe-inline'"],
  objectSrc: ["'none'"],
  baseUri: ["'none'"],
  formAction: SELF,
};
const TOO_COSTLY = ['TIMEOUT_EXCEEDED', 'TOO_SLOW', 'MEMORY_LIMIT_EXCEEDED'];

export function problemOf(parameter: string, msg: string, type = 'value_error'): object {
  return { loc: ['query', parameter], msg, type };
}

function replyToError(error: Error & { type?: string }, c: Context, { logger }: ApiServices): Response {
  const refuse = (detail: object[]): Response => c.json({ detail }, 422, NO_STORE);
  if (error instanceof z.ZodError)
    return refuse(
      error.issues.map(({ path, message, code }) => ({
        ...problemOf(String(path[0]), message, code),
        ...(c.req.method === 'POST' && { loc: ['body', String(path[0])] }),
      })),
    );
  if (error instanceof BadParameter) return refuse([problemOf(error.parameter, error.message)]);
  if (error instanceof HttpError) {
    const headers = { ...NO_STORE, ...(error.status === 401 && { 'www-authenticate': 'Bearer' }) };
    return c.json({ detail: error.message }, error.status, headers);
  }
  if (error instanceof NotServed) {
    const headers = { ...NO_STORE, 'retry-after': String(RETRY_AFTER_SECONDS) };
    return c.json({ detail: 'The server is busy. Try again in a moment' }, 503, headers);
  }
  if (TOO_COSTLY.includes(error.type ?? ''))
    return refuse([problemOf('since', 'this takes too long to answer: narrow the range or add a filter')]);
  logger.error('Request failed', { path: c.req.path, error });
  // The cause may quote SQL or name the server, so it stays in the log.
  return c.json(
    { detail: 'The request could not be answered. Try again in a moment' },
    isTransient(error) ? 503 : 500,
    NO_STORE,
  );
}

/** The health checks scan a week of data, so their results are cached until the next minute. */
function recentChecks(services: ApiServices): RouteServices['checks'] {
  let last: { minute: number; results: Promise<CheckResult[]> } | undefined;
  return () => {
    const minute = Math.floor(services.now() / 60);
    if (last?.minute !== minute) last = { minute, results: runChecks(services) };
    return last.results;
  };
}

function mountMonitoring(app: Hono, services: RouteServices): void {
  const version = { version: packageVersion(), build_label: 'oonipipe' };
  app.get('/version', (c) => c.json(version));
  app.get('/health', async (c) => {
    const errors = await services.db.query('SELECT 1').then(
      () => [],
      () => ['clickhouse_error'],
    );
    return c.json(
      { ...version, status: errors.length > 0 ? 'fail' : 'ok', errors },
      errors.length > 0 ? 503 : 200,
      NO_STORE,
    );
  });
  if (!services.config.telemetry.prometheus) return;
  app.get('/metrics', async (c) =>
    c.body(await prometheusText(await services.checks()), 200, {
      ...NO_STORE,
      'content-type': PROMETHEUS_CONTENT_TYPE,
    }),
  );
}

/** Only the sign-in page may connect to other origins, because an OIDC issuer's token endpoint can be on any host. */
function safeHeaders(signIn: SignIn): MiddlewareHandler {
  const allowing = (connectSrc: string[]): MiddlewareHandler =>
    secureHeaders({
      contentSecurityPolicy: { ...CONTENT_POLICY, ...(connectSrc.length > 0 && { connectSrc }) },
      strictTransportSecurity: false,
      crossOriginResourcePolicy: signIn.is_private && 'same-origin',
    });
  const usual = allowing([]);
  const ofSignIn = signIn.method === 'oidc' ? allowing([...SELF, 'https:', new URL(signIn.issuer).origin]) : usual;
  return (c, next) => (c.req.path === SIGN_IN_PAGE ? ofSignIn : usual)(c, next);
}

function baseApp(services: ApiServices, { signIn }: Access): Hono {
  const app = new Hono({ strict: false });
  app.use(safeHeaders(signIn), compress());
  app.notFound(async (c) =>
    c.req.path.startsWith('/api/')
      ? c.json({ detail: 'There is no such route' }, 404)
      : c.html(await readShell(signIn), 404),
  );
  app.onError((error, c) => replyToError(error, c, services));
  return app;
}

/** An app with only the reviewers' routes. It needs a database connection that can write. */
export function createReviewApp(services: ReviewServices, access: Access): Hono {
  const app = baseApp(services, access);
  app.route(REVIEW_PATH, reviewRoutes(services, access));
  return app;
}

export interface AppOptions {
  /** Default: nobody can sign in. */
  readonly access?: Access;
  /** The services with which to serve the reviewers' routes too. Default: this app refuses those routes. */
  readonly reviews?: ReviewServices;
}

/** The API and the dashboard, for Lambda and for `oonipipe serve`. Its database must have `readOnlySettings`. */
export function createApp(
  given: ApiServices,
  { access = linkAccess(given.config, []), reviews }: AppOptions = {},
): Hono {
  const services = { ...given, checks: recentChecks(given) };
  const app = baseApp(services, access);
  if (reviews) app.route(REVIEW_PATH, reviewRoutes(reviews, access));
  app.all(`${REVIEW_PATH}/*`, (c) =>
    reviews ? c.notFound() : c.json({ detail: 'Nothing can be reviewed here' }, 403, NO_STORE),
  );
  if (!access.signIn.is_private) app.use(cors({ allowMethods: ['GET', 'HEAD'], exposeHeaders: [IGNORED_HEADER] }));
  // These routes reveal no measurement data, so they stay open on a private site. Those mounted later need sign-in.
  app.get('/openapi.json', (c) => c.json(openApiOf(ROUTES, packageVersion()), 200, CACHE));
  mountMonitoring(app, services);
  mountPages(app, access.signIn);
  if (access.signIn.is_private)
    app.use(async (c, next) => {
      await access.admit(c);
      await next();
      c.header('cache-control', 'private, no-store');
    });
  const queue = requestQueue(services.db, services.config);
  const serve: Serve = (c, work) => queue(c.req.raw.signal, (db) => work({ ...services, db, url: new URL(c.req.url) }));
  for (const route of ROUTES) mountRoute(app, route, serve);
  mountFeed(app, serve);
  mountReport(app, serve);
  return app;
}

import type { z } from 'zod';
import type { Services } from '../platform/services.js';
import type { CheckResult } from '../queries/health/checks.js';

export type ApiServices = Pick<Services, 'config' | 'db' | 'logger' | 'now'>;

export interface RouteServices extends ApiServices {
  /** The health checks, as they were at most a minute ago. */
  checks(): Promise<CheckResult[]>;
}

export interface Call extends RouteServices {
  readonly url: URL;
}

/**
 * The dashboard's base URL. Behind a proxy or a custom domain the request's own origin is wrong, so the setting wins.
 */
export function siteUrl({ config, url }: Pick<Call, 'config' | 'url'>): string {
  return config.alerts.dashboard_url?.replace(/\/+$/, '') ?? url.origin;
}

export interface Route<
  Input extends z.ZodObject = z.ZodObject,
  Reply extends z.ZodType = z.ZodType,
  Path extends string = string,
> {
  /** With `{name}` for a parameter. */
  readonly path: Path;
  readonly summary: string;
  /** The parameters of the path and of the query. */
  readonly input: Input;
  /** A reply with a `results` or `result` field is also offered as CSV. */
  readonly reply: Reply;
  /** Whether the reply is sent with `cache-control: no-store`. Default: false. */
  readonly isLive?: boolean;
  run(input: z.output<Input>, call: Call): Promise<DeepReadonly<z.output<Reply>>>;
}

type DeepReadonly<Value> = unknown extends Value
  ? unknown
  : { readonly [Key in keyof Value]: DeepReadonly<Value[Key]> };

/**
 * Checks a route's code against its schemas. The schemas also give its OpenAPI description and the dashboard's types.
 */
export function defineRoute<Input extends z.ZodObject, Reply extends z.ZodType, Path extends string>(
  route: Route<Input, Reply, Path>,
): Route<Input, Reply, Path> {
  return route;
}

/** A parameter is well formed but cannot be served. */
export class BadParameter extends Error {
  constructor(
    readonly parameter: string,
    message: string,
  ) {
    super(message);
  }
}

/** An error with an HTTP status. Its message is sent to the client. */
export class HttpError extends Error {
  constructor(
    readonly status: 400 | 401 | 403 | 404 | 409 | 410 | 413 | 502 | 504,
    message: string,
  ) {
    super(message);
  }
}

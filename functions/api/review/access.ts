// Authentication. On AWS, API Gateway has verified an OIDC token. With `oonipipe serve`, a printed link carries a
// random token.
import { randomBytes } from 'node:crypto';
import type { Context } from 'hono';
import { getCookie } from 'hono/cookie';
import { timingSafeEqual } from 'hono/utils/buffer';
import { z } from 'zod';
import { type Config, isPrivate } from '../../platform/config-schema.js';
import { READING_COOKIE, type SignIn } from '../../platform/sign-in.js';
import { HttpError } from '../route.js';

export interface Caller {
  /** Null for a shared link, where each reviewer types a name with the mark. */
  readonly name: string | null;
  /** Whether they may mark events, and read authors and private notes. */
  readonly is_reviewer: boolean;
}

export interface Access {
  readonly signIn: SignIn;
  /** Identifies the holder of the bearer token. Throws 401 or 403 if the token is not accepted. */
  identify(c: Context): Promise<Caller>;
  /** Refuses a request that may not read a private site. */
  admit(c: Context): Promise<unknown>;
  /** The value of the read-only cookie, for a request that `identify` has accepted. */
  cookieFor(c: Context): string;
}

const bearerOf = (c: Context): string => /^Bearer +(\S+)$/i.exec(c.req.header('authorization') ?? '')?.[1] ?? '';

export const newToken = (): string => randomBytes(24).toString('base64url');

export interface Link extends Caller {
  readonly token: string;
}

/** For `oonipipe serve`. With no links, nobody is let in. */
export function linkAccess(config: Config, links: readonly Link[]): Access {
  // A browser sends a cookie to every port of a host, so it must not hold a token that can write.
  const readingKey = newToken();
  async function identify(c: Context): Promise<Caller> {
    for (const { token, ...caller } of links) if (await timingSafeEqual(token, bearerOf(c))) return caller;
    throw new HttpError(401, 'Sign in with the link that `oonipipe serve` printed when it last started');
  }
  return {
    signIn: { method: links.length > 0 ? 'link' : 'none', is_private: isPrivate(config) },
    identify,
    admit: async (c) => (await timingSafeEqual(readingKey, getCookie(c, READING_COOKIE) ?? '')) || identify(c),
    cookieFor: () => readingKey,
  };
}

/** API Gateway passes every claim as a string. */
const claimsSchema = z.object({
  sub: z.string().min(1),
  email: z.string().optional(),
  email_verified: z.coerce.string().optional(),
});
const eventSchema = z.object({
  requestContext: z.object({ authorizer: z.object({ jwt: z.object({ claims: claimsSchema }) }) }),
});

/**
 * An issuer may let anybody register with any email address, so only a verified address is matched against the
 * reviewers.
 */
export function reviewerOf(claims: z.output<typeof claimsSchema>, reviewers: readonly string[]): string {
  const email = claims.email_verified === 'true' ? claims.email?.toLowerCase() : undefined;
  const byEmail = email ? [email, email.slice(email.lastIndexOf('@'))] : [];
  if (reviewers.some((each) => each === '*' || each === claims.sub || byEmail.includes(each.toLowerCase())))
    return email ?? claims.sub;
  throw new HttpError(403, `You are signed in as ${email ?? claims.sub}, who is not in review.reviewers`);
}

/** For Lambda. Only the gateway's JWT authorizer can put claims in an event. */
export function gatewayAccess(config: Config): Access {
  const { issuer, client_id, reviewers } = config.review;
  const is_private = isPrivate(config);
  async function identify(c: Context): Promise<Caller> {
    const claims = eventSchema.safeParse(c.env).data?.requestContext.authorizer.jwt.claims;
    if (claims) return { name: reviewerOf(claims, reviewers), is_reviewer: true };
    throw new HttpError(401, issuer ? 'Sign in first' : 'Nobody can sign in until review.issuer is set');
  }
  return {
    signIn: issuer && client_id ? { method: 'oidc', issuer, client_id, is_private } : { method: 'none', is_private },
    identify,
    admit: identify,
    cookieFor: bearerOf,
  };
}

import type { Caller } from '../functions/api/review/access.js';
import { REVIEW_PATH, type SignIn } from '../functions/platform/sign-in.js';
import { ApiError, href, type Query, replyOf } from './api.js';
import { recall, remember } from './storage.js';

export type { Caller };

const settings = document.querySelector<HTMLMetaElement>('meta[name="sign-in"]')?.content;
export const SIGN_IN: SignIn = settings ? JSON.parse(settings) : { method: 'none', is_private: false };

/** A reviewer's request. The token goes in a header, which no other site can make a browser add. */
export async function askAsReviewer<Reply>(path: string, query?: Query, body?: object): Promise<Reply> {
  const response = await fetch(href(`${REVIEW_PATH}/${path}`, query), {
    headers: { authorization: `Bearer ${recall('token')}`, ...(body && { 'content-type': 'application/json' }) },
    ...(body && { method: 'POST', body: JSON.stringify(body) }),
  }).catch(() => Promise.reject(new ApiError(0, 'The server cannot be reached')));
  return replyOf(response);
}

/** Takes the token out of a link that `serve` printed, so that it is not left in the address. Call it before drawing. */
export function takeLinkToken(): void {
  const tokenOf = (): string | null => new URLSearchParams(location.hash.slice(1)).get('token');
  if (SIGN_IN.method !== 'link') return;
  addEventListener('hashchange', () => tokenOf() && location.reload());
  const token = tokenOf();
  if (!token) return;
  remember('token', token);
  history.replaceState(null, '', location.pathname + location.search);
}

let session: Promise<Caller | undefined> | undefined;

/** Who is signed in, if anybody. On a private site, this also has the cookie set with which pages read. */
export function whoIsHere(): Promise<Caller | undefined> {
  if (SIGN_IN.method === 'none' || !recall('token')) return Promise.resolve(undefined);
  return (session ??= askAsReviewer<Caller>('session').catch((error: unknown) => {
    if (!(error instanceof ApiError && error.status === 401)) throw error;
    remember('token', '');
    return undefined;
  }));
}

export async function signOut(): Promise<void> {
  await askAsReviewer('sign-out', {}, {}).catch(() => undefined);
  remember('token', '');
  location.reload();
}

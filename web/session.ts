import type { Caller } from '../functions/api/review/access.js';
import { REVIEW_PATH, type SignIn } from '../functions/platform/sign-in.js';
import { ApiError, href, type Query, replyOf } from './api.js';
import { recall, remember } from './storage.js';

export type { Caller };

const settings = document.querySelector<HTMLMetaElement>('meta[name="sign-in"]')?.content;
export const SIGN_IN: SignIn = settings ? JSON.parse(settings) : { method: 'none', is_private: false };

/** Calls a reviewers' route. The token goes in a header, which another site cannot make the browser send. */
export async function fetchAsReviewer<Reply>(path: string, query?: Query, body?: object): Promise<Reply> {
  const response = await fetch(href(`${REVIEW_PATH}/${path}`, query), {
    headers: { authorization: `Bearer ${recall('token')}`, ...(body && { 'content-type': 'application/json' }) },
    ...(body && { method: 'POST', body: JSON.stringify(body) }),
  }).catch(() => Promise.reject(new ApiError(0, 'The server cannot be reached')));
  return replyOf(response);
}

/** Moves the token of a link printed by `serve` from the URL to storage. Call it before rendering. */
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

/** Returns the signed-in user, if any. On a private site, the request also sets the cookie that authorises reads. */
export function loadCaller(): Promise<Caller | undefined> {
  if (SIGN_IN.method === 'none' || !recall('token')) return Promise.resolve(undefined);
  return (session ??= fetchAsReviewer<Caller>('session').catch((error: unknown) => {
    if (!(error instanceof ApiError && error.status === 401)) throw error;
    remember('token', '');
    return undefined;
  }));
}

export async function signOut(): Promise<void> {
  await fetchAsReviewer('sign-out', {}, {}).catch(() => undefined);
  remember('token', '');
  location.reload();
}

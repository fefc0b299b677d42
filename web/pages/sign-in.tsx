import type { JSX } from 'preact';
import { SIGN_IN_PAGE } from '../../functions/platform/sign-in.js';
import { parameter } from '../api.js';
import { Heading } from '../parts/layout.js';
import { Loading, useLoad } from '../parts/loaded.js';
import { SIGN_IN } from '../session.js';
import { remember } from '../storage.js';

const OIDC_SCRIPT = '/assets/oidc.js';

/** Prevents an open redirect: a `next` on another origin is replaced by the review page. */
function ownPage(next: string): string {
  const url = URL.canParse(next, location.origin) ? new URL(next, location.origin) : undefined;
  return url?.origin === location.origin && url.pathname !== SIGN_IN_PAGE ? url.href : '/review';
}

async function visitIssuer(): Promise<void> {
  if (SIGN_IN.method !== 'oidc') return location.replace('/review');
  const { start, finish } = (await import(OIDC_SCRIPT)) as typeof import('../oidc.js');
  if (!parameter('state')) return start(SIGN_IN, parameter('next') ?? '/review');
  const { token, next } = await finish(SIGN_IN);
  remember('token', token);
  location.replace(ownPage(next));
}

/** Redirects to the OIDC issuer, and completes the sign-in when the issuer redirects back. */
export default function SignInPage(): JSX.Element {
  const state = useLoad(visitIssuer);
  if (!state || 'data' in state) return <Loading />;
  return (
    <>
      <Heading title="Sign-in failed" />
      <p class="error" role="alert">
        {state.error.message}. <a href={SIGN_IN_PAGE}>Try again</a>
      </p>
    </>
  );
}

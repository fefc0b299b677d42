import type { ComponentChildren, JSX } from 'preact';
import { SIGN_IN_PAGE } from '../../functions/platform/sign-in.js';
import { href, parameter } from '../api.js';
import { Empty, Heading } from '../parts/layout.js';
import { useLoad } from '../parts/loaded.js';
import { type Caller, SIGN_IN, signOut, whoIsHere } from '../session.js';
import { remember } from '../storage.js';

const OIDC_SCRIPT = '/assets/oidc.js';

export const signInLink = (): string => href(SIGN_IN_PAGE, { next: location.pathname + location.search });

const Loading = (): JSX.Element => (
  <p class="loading" role="status">
    Loading…
  </p>
);

function HowToSignIn(): JSX.Element {
  if (SIGN_IN.method === 'oidc') return <a href={signInLink()}>Sign in</a>;
  if (SIGN_IN.method === 'link')
    return (
      <>
        Open the link that <code>oonipipe serve</code> printed when it last started.
      </>
    );
  return (
    <>
      Nobody can sign in here. Its operator can set <code>review.issuer</code>, or run{' '}
      <code>oonipipe serve --review</code>.
    </>
  );
}

export function SignOut(): JSX.Element {
  return (
    <button type="button" class="link" onClick={signOut}>
      Sign out
    </button>
  );
}

interface SignedInProps {
  /** Why a visitor cannot see the page. */
  readonly reason: string;
  children(caller: Caller): ComponentChildren;
}

/** A page for those who are signed in. Anybody else is told how to. */
export function SignedIn({ reason, children }: SignedInProps): JSX.Element {
  const state = useLoad(whoIsHere);
  if (!state) return <Loading />;
  if ('data' in state && state.data) return <>{children(state.data)}</>;
  return (
    <>
      <Heading title="Sign in" />
      {'error' in state ? (
        <p class="error" role="alert">
          {state.error.message}. <SignOut />
        </p>
      ) : (
        <Empty>
          {reason} <HowToSignIn />
        </Empty>
      )}
    </>
  );
}

/** Only an address of this site, whatever the link said. */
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

/** Leads to the issuer, which leads back here. */
export function SignInPage(): JSX.Element {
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

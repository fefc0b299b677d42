import type { ComponentChildren, JSX } from 'preact';
import { SIGN_IN_PAGE } from '../../functions/platform/sign-in.js';
import { href } from '../api.js';
import { Empty, Heading } from './layout.js';
import { Loading, useLoad } from './loaded.js';
import { type Caller, SIGN_IN, signOut, loadCaller } from '../session.js';

export const signInLink = (): string => href(SIGN_IN_PAGE, { next: location.pathname + location.search });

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

/** Shows its children to a signed-in visitor, and tells anybody else how to sign in. */
export function SignedIn({ reason, children }: SignedInProps): JSX.Element {
  const state = useLoad(loadCaller);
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

// A bundle of its own, which only the sign-in page loads.
import { OidcClient } from 'oidc-client-ts';
import { SIGN_IN_PAGE } from '../functions/platform/sign-in.js';

interface Issuer {
  readonly issuer: string;
  readonly client_id: string;
}

/** The authorization code flow with PKCE, for a client that has no secret. */
function clientOf({ issuer, client_id }: Issuer): OidcClient {
  const redirect_uri = location.origin + SIGN_IN_PAGE;
  return new OidcClient({ authority: issuer, client_id, redirect_uri, scope: 'openid email' });
}

export async function start(issuer: Issuer, next: string): Promise<void> {
  const { url } = await clientOf(issuer).createSigninRequest({ state: next, nonce: crypto.randomUUID() });
  location.replace(url);
}

/** The ID token is what the gateway checks, since not every issuer's access token is a JWT. */
export async function finish(issuer: Issuer): Promise<{ token: string; next: string }> {
  const { id_token, userState } = await clientOf(issuer).processSigninResponse(location.href);
  if (!id_token) throw new Error('The issuer sent no ID token');
  return { token: id_token, next: String(userState) };
}

import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { exportJWK, generateKeyPair } from 'jose';
import Provider from 'oidc-provider';

/** A real OIDC issuer on loopback, with one public client. Whoever visits it is signed in as `account`. */
export async function oidcIssuer(redirectUri: string) {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const issuer = { url, client_id: 'dashboard', account: '', close: () => server.close().closeAllConnections() };
  const { privateKey } = await generateKeyPair('RS256');
  const provider = new Provider(url, {
    clients: [{ client_id: issuer.client_id, token_endpoint_auth_method: 'none', redirect_uris: [redirectUri] }],
    jwks: { keys: [await exportJWK(privateKey)] },
    cookies: { keys: ['for tests'] },
    claims: { email: ['email', 'email_verified'] },
    ttl: { Interaction: 600, Grant: 600, Session: 600, AccessToken: 600, IdToken: 3600 },
    conformIdTokenClaims: false,
    features: { devInteractions: { enabled: false } },
    clientBasedCORS: () => true,
    findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, email: sub, email_verified: true }) }),
  });
  const serve = provider.callback();
  server.on('request', async (request, response) => {
    if (!request.url!.startsWith('/interaction/')) return serve(request, response);
    const grant = new provider.Grant({ accountId: issuer.account, clientId: issuer.client_id });
    grant.addOIDCScope('openid email');
    const result = { login: { accountId: issuer.account }, consent: { grantId: await grant.save() } };
    return provider.interactionFinished(request, response, result);
  });
  return issuer;
}

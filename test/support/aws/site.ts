import { createRemoteJWKSet, jwtVerify } from 'jose';
import type { Listener } from '../http.js';
import type { lambdaService } from './lambda.js';
import type { Template } from './template.js';

/** CloudFront's managed policy AllViewerExceptHostHeader. With any other, it drops the token. */
const ALL_VIEWER = 'b689b0a8-53d0-40ab-baf2-68738e2966ac';

/** CloudFront and API Gateway as the template sets them up: behaviours, the edge function, routes and the JWT authorizer. */
export function siteOf(template: Template, lambda: ReturnType<typeof lambdaService>): Listener {
  const byId = (id: string) => template.resources.find((each) => each.id === id)!.Properties;
  const { CacheBehaviors, DefaultCacheBehavior } =
    template.ofType('CloudFront::Distribution')[0]!.Properties.DistributionConfig;

  function throughCloudFront(method: string, path: string, headers: Record<string, any>) {
    const behavior =
      CacheBehaviors.find(({ PathPattern }: any) => path.startsWith(PathPattern.slice(0, -1))) ?? DefaultCacheBehavior;
    if (!(behavior.AllowedMethods ?? ['GET', 'HEAD']).includes(method)) return undefined;
    const request = {
      headers: Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, { value }])),
      cookies: Object.fromEntries(
        String(headers.cookie ?? '')
          .split('; ')
          .map((pair) => [pair.split('=')[0], { value: pair.split('=')[1] }]),
      ),
    };
    for (const { FunctionARN } of behavior.FunctionAssociations ?? [])
      new Function('event', `${template.byArn(FunctionARN).Properties.FunctionCode}; handler(event)`)({ request });
    if (behavior.OriginRequestPolicyId !== ALL_VIEWER) return {};
    return Object.fromEntries(Object.entries(request.headers).map(([name, { value }]) => [name, value]));
  }

  /** The most specific one. */
  function routeOf(method: string, path: string) {
    return template
      .ofType('ApiGatewayV2::Route')
      .map(({ Properties }) => Properties)
      .filter(({ RouteKey }) => new RegExp(`^${RouteKey.replace('{path+}', '.+')}$`).test(`${method} ${path}`))
      .sort((a, b) => b.RouteKey.length - a.RouteKey.length)[0];
  }

  async function claimsOf(authorizer: string, header = '') {
    const { Issuer: issuer, Audience: audience } = byId(authorizer).JwtConfiguration;
    const { jwks_uri }: any = await (await fetch(`${issuer}/.well-known/openid-configuration`)).json();
    const keys = createRemoteJWKSet(new URL(jwks_uri));
    const { payload } = await jwtVerify(header.replace('Bearer ', ''), keys, { issuer, audience });
    return Object.fromEntries(Object.entries(payload).map(([name, value]) => [name, String(value)]));
  }

  return async ({ method = '', url = '', headers: given }, body, response) => {
    const [rawPath = '', rawQueryString = ''] = url.split('?');
    const [headers, route] = [throughCloudFront(method, rawPath, given), routeOf(method, rawPath)];
    if (!headers || !route) return response.writeHead(headers ? 404 : 403).end();
    const claims = route.AuthorizerId && (await claimsOf(route.AuthorizerId, headers.authorization).catch(() => null));
    if (claims === null) return response.writeHead(401).end('{"message":"Unauthorized"}');
    const reply = await lambda.invoke(template.byArn(byId(route.Target.split('/')[1]).IntegrationUri), {
      ...{ version: '2.0', rawPath, rawQueryString, headers: { ...headers, host: 'gateway.example' } },
      body: body.toString() || undefined,
      requestContext: { domainName: 'gateway.example', http: { method }, authorizer: claims && { jwt: { claims } } },
    });
    response.writeHead(reply.statusCode, { ...reply.headers, 'set-cookie': reply.cookies ?? [] });
    return response.end(Buffer.from(reply.body, reply.isBase64Encoded ? 'base64' : 'utf8'));
  };
}

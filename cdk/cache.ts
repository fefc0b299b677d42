import { CfnOutput, Duration, Fn, Stack, Stage } from 'aws-cdk-lib/core';
import type { IHttpApi } from 'aws-cdk-lib/aws-apigatewayv2';
import { Certificate, CertificateValidation, type ICertificate } from 'aws-cdk-lib/aws-certificatemanager';
import {
  AllowedMethods,
  type BehaviorOptions,
  CachePolicy,
  CacheQueryStringBehavior,
  Distribution,
  Function as EdgeFunction,
  FunctionCode,
  FunctionEventType,
  FunctionRuntime,
  OriginRequestPolicy,
  ViewerProtocolPolicy,
} from 'aws-cdk-lib/aws-cloudfront';
import { HttpOrigin } from 'aws-cdk-lib/aws-cloudfront-origins';
import type { Construct } from 'constructs';
import { type Config, isPrivate } from '../functions/platform/config-schema.js';
import { READING_COOKIE, REVIEW_PATH } from '../functions/platform/sign-in.js';
import { acknowledge } from './nag.js';

/** CloudFront takes certificates from no other region. */
const CERTIFICATE_REGION = 'us-east-1';

/** The certificate has its own stack, whose deployment waits until the domain's DNS has the validation record. */
function certificateFor(scope: Construct, domainName: string, { stack_name }: Config['aws']): ICertificate {
  const own = Stack.of(scope);
  const stack = new Stack(Stage.of(scope), `${stack_name}-certificate`, {
    env: { region: CERTIFICATE_REGION, account: own.account },
  });
  const { certificateArn } = new Certificate(stack, 'Certificate', {
    domainName,
    validation: CertificateValidation.fromDns(),
  });
  // Named by the domain, so that the template which reads it changes when the certificate does.
  const output = new CfnOutput(stack, `Of${domainName.replace(/\W/g, '')}`, { value: certificateArn });
  own.addStackDependency(stack);
  const arn = Fn.getStackOutput(stack.stackName, stack.resolve(output.logicalId) as string, CERTIFICATE_REGION);
  return Certificate.fromCertificateArn(scope, 'Certificate', arn);
}

/** The gateway's authorizer reads only a header, and a browser that follows a link sends only cookies. */
const COOKIE_TO_HEADER = `function handler(event) {
  var request = event.request;
  var cookie = request.cookies['${READING_COOKIE}'];
  if (cookie && !request.headers.authorization) request.headers.authorization = { value: 'Bearer ' + cookie.value };
  return request;
}`;

/** CloudFront in front of the API. It keeps each reply for as long as its `Cache-Control` allows. */
export function cacheFor(scope: Construct, api: IHttpApi, config: Config): Distribution {
  const {
    api: { domain },
    aws,
    review,
  } = config;
  const origin = new HttpOrigin(Fn.parseDomainName(api.apiEndpoint));
  const behavior = (id: string, atLeast: Duration): BehaviorOptions => ({
    origin,
    viewerProtocolPolicy: ViewerProtocolPolicy.REDIRECT_TO_HTTPS,
    allowedMethods: AllowedMethods.ALLOW_GET_HEAD_OPTIONS,
    // Without the headers of a preflight request, other sites could not call the API.
    originRequestPolicy: OriginRequestPolicy.CORS_S3_ORIGIN,
    cachePolicy: new CachePolicy(scope, id, {
      minTtl: atLeast,
      defaultTtl: atLeast,
      maxTtl: Duration.hours(1),
      queryStringBehavior: CacheQueryStringBehavior.all(),
      enableAcceptEncodingGzip: true,
    }),
  });
  // Nothing is cached, and the token is forwarded.
  const signedIn: BehaviorOptions = {
    origin,
    viewerProtocolPolicy: ViewerProtocolPolicy.REDIRECT_TO_HTTPS,
    cachePolicy: CachePolicy.CACHING_DISABLED,
    originRequestPolicy: OriginRequestPolicy.ALL_VIEWER_EXCEPT_HOST_HEADER,
  };
  const privateReads = (): BehaviorOptions => {
    const code = FunctionCode.fromInline(COOKIE_TO_HEADER);
    const edge = new EdgeFunction(scope, 'CookieToHeader', { code, runtime: FunctionRuntime.JS_2_0 });
    return { ...signedIn, functionAssociations: [{ function: edge, eventType: FunctionEventType.VIEWER_REQUEST }] };
  };
  const distribution = new Distribution(scope, 'Cache', {
    comment: aws.stack_name,
    defaultBehavior: isPrivate(config) ? privateReads() : behavior('Replies', Duration.seconds(0)),
    additionalBehaviors: {
      // Browsers ask for these with every page, to see an upgrade at once.
      '/assets/*': behavior('Assets', Duration.minutes(1)),
      // These are the only routes that write. They accept no cookie in place of the token.
      ...(review.issuer && { [`${REVIEW_PATH}/*`]: { ...signedIn, allowedMethods: AllowedMethods.ALLOW_ALL } }),
    },
    // By default CloudFront caches an error for ten seconds, which is longer than the dashboard keeps retrying.
    errorResponses: [500, 502, 503, 504].map((httpStatus) => ({ httpStatus, ttl: Duration.seconds(0) })),
    ...(domain && { domainNames: [domain], certificate: certificateFor(scope, domain, aws) }),
  });
  acknowledge(distribution, {
    CFR1: 'It is meant to be read from every country.',
    CFR2: 'The open routes only read, the others need a token, and the gateway throttles.',
    CFR3: 'Its logs would hold client addresses, and whoever reads about censorship may be at risk for it.',
    ...(!domain && {
      CFR4: "CloudFront's own certificate offers no choice of TLS versions. api.domain brings one that does.",
    }),
  });
  return distribution;
}

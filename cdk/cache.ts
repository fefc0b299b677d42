import { CfnOutput, Duration, Fn, Stack, Stage } from 'aws-cdk-lib';
import type { IHttpApi } from 'aws-cdk-lib/aws-apigatewayv2';
import { Certificate, CertificateValidation, type ICertificate } from 'aws-cdk-lib/aws-certificatemanager';
import {
  AllowedMethods,
  type BehaviorOptions,
  CachePolicy,
  CacheQueryStringBehavior,
  Distribution,
  OriginRequestPolicy,
  ViewerProtocolPolicy,
} from 'aws-cdk-lib/aws-cloudfront';
import { HttpOrigin } from 'aws-cdk-lib/aws-cloudfront-origins';
import type { Construct } from 'constructs';
import type { Config } from '../functions/platform/config-schema.js';
import { acknowledge } from './findings.js';

/** CloudFront takes certificates from no other region. */
const CERTIFICATE_REGION = 'us-east-1';

/** The certificate is in a stack of its own, which waits until the domain's DNS has the record that proves it is yours. */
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

/** CloudFront in front of the API. It keeps each reply for as long as its `Cache-Control` allows. */
export function cacheFor(scope: Construct, api: IHttpApi, { api: { domain }, aws }: Config): Distribution {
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
  const distribution = new Distribution(scope, 'Cache', {
    comment: aws.stack_name,
    defaultBehavior: behavior('Replies', Duration.seconds(0)),
    // Browsers ask for these with every page, to see an upgrade at once.
    additionalBehaviors: { '/assets/*': behavior('Assets', Duration.minutes(1)) },
    // By default a failure is kept for ten seconds, which is longer than a page goes on retrying.
    errorResponses: [500, 502, 503, 504].map((httpStatus) => ({ httpStatus, ttl: Duration.seconds(0) })),
    ...(domain && { domainNames: [domain], certificate: certificateFor(scope, domain, aws) }),
  });
  acknowledge(distribution, {
    CFR1: 'It is meant to be read from every country.',
    CFR2: 'The data is public, the API only reads it, and the gateway throttles.',
    CFR3: 'Its logs would hold client addresses, and whoever reads about censorship may be at risk for it.',
    ...(!domain && {
      CFR4: "CloudFront's own certificate offers no choice of TLS versions. api.domain brings one that does.",
    }),
  });
  return distribution;
}

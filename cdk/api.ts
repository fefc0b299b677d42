import { Annotations } from 'aws-cdk-lib/core';
import { AccessLogFormat } from 'aws-cdk-lib/aws-apigateway';
import { HttpApi, HttpMethod, HttpStage, LogGroupLogDestination } from 'aws-cdk-lib/aws-apigatewayv2';
import { HttpJwtAuthorizer } from 'aws-cdk-lib/aws-apigatewayv2-authorizers';
import { HttpLambdaIntegration } from 'aws-cdk-lib/aws-apigatewayv2-integrations';
import type { Function as LambdaFunction } from 'aws-cdk-lib/aws-lambda';
import { Construct } from 'constructs';
import { type Config, isPrivate } from '../functions/platform/config-schema.js';
import { readerOf } from '../functions/platform/database/open.js';
import { cacheFor } from './cache.js';
import { acknowledge } from './nag.js';
import { JobFunction, logGroup } from './job-function.js';
import { Review } from './review.js';

/** No client address is logged: whoever reads about censorship may be at risk for it. */
const ACCESS_LOG = JSON.stringify({
  requestId: '$context.requestId',
  time: '$context.requestTime',
  path: '$context.path',
  status: '$context.status',
  milliseconds: '$context.responseLatency',
});

/** The read-only API and dashboard and, with an OIDC issuer, the reviewers' routes. */
export class Api extends Construct {
  readonly httpApi: HttpApi;
  readonly lambda: LambdaFunction;
  /** The base URL of links to the dashboard. */
  readonly url: string;
  /** CloudFront's own name, at which a custom domain must point. */
  readonly cacheDomain: string;
  /** Only with `review.issuer`. */
  readonly review?: Review;

  constructor(scope: Construct, id: string, config: Config) {
    super(scope, id);
    if (!config.api.clickhouse_url) {
      const warning = "The public API holds the writer's secret. Set api.clickhouse_url to a user who can only read";
      Annotations.of(this).addWarningV2('oonipipe:writer-in-api', warning);
    }
    const { issuer, client_id = '' } = config.review;
    if (isPrivate(config) && !issuer) {
      const warning = 'The site is private and nobody can sign in, so nobody can read it. Set review.issuer';
      Annotations.of(this).addWarningV2('oonipipe:no-sign-in', warning);
    }
    this.httpApi = new HttpApi(this, 'Http', { apiName: config.aws.stack_name, createDefaultStage: false });
    this.cacheDomain = cacheFor(this, this.httpApi, config).distributionDomainName;
    this.url = config.alerts.dashboard_url ?? `https://${config.api.domain ?? this.cacheDomain}`;
    const alerts = { ...config.alerts, dashboard_url: this.url };
    const { lambda } = new JobFunction(this, 'Handler', {
      config: { ...config, clickhouse: readerOf(config), alerts },
      job: 'api',
      handler: 'handler',
      memoryMb: 1024,
      seconds: 29,
      sections: ['api', 'alerts', 'archive', 'review'],
      // This bounds the queries that the public can have running on ClickHouse at once.
      reservedConcurrency: config.api.concurrency,
    });
    this.lambda = lambda;
    const integration = new HttpLambdaIntegration('Lambda', lambda);
    const methods = [HttpMethod.GET, HttpMethod.HEAD, HttpMethod.OPTIONS];
    for (const path of ['/', '/{path+}']) this.httpApi.addRoutes({ path, methods, integration });
    if (issuer) {
      const authorizer = new HttpJwtAuthorizer('Issuer', issuer, { jwtAudience: [client_id] });
      this.review = new Review(this, 'Review', { config: { ...config, alerts }, httpApi: this.httpApi, authorizer });
      // The function also refuses data to a request without token claims, whichever route the request took.
      const reads = { path: '/api/{path+}', methods: [HttpMethod.GET, HttpMethod.HEAD] };
      if (isPrivate(config)) this.httpApi.addRoutes({ ...reads, integration, authorizer });
    }
    const rateLimit = config.api.requests_per_second;
    new HttpStage(this, 'Stage', {
      httpApi: this.httpApi,
      autoDeploy: true,
      throttle: { rateLimit, burstLimit: 2 * rateLimit },
      accessLogSettings: {
        destination: new LogGroupLogDestination(logGroup(this, config, `apigateway/${config.aws.stack_name}`)),
        format: AccessLogFormat.custom(ACCESS_LOG),
      },
    });
    acknowledge(this.httpApi, { APIG4: 'The open routes only read, and on a private site give no data.' });
  }
}

import { AccessLogFormat } from 'aws-cdk-lib/aws-apigateway';
import { HttpApi, HttpMethod, HttpStage, LogGroupLogDestination } from 'aws-cdk-lib/aws-apigatewayv2';
import { HttpLambdaIntegration } from 'aws-cdk-lib/aws-apigatewayv2-integrations';
import { Construct } from 'constructs';
import type { Config } from '../functions/platform/config-schema.js';
import { acknowledge } from './findings.js';
import { JobFunction, logGroup } from './job-function.js';

/** Bounds the queries that the public can have running on ClickHouse at once. */
const CONCURRENCY = 20;

/** No client address is logged: whoever reads about censorship may be at risk for it. */
const ACCESS_LOG = JSON.stringify({
  requestId: '$context.requestId',
  time: '$context.requestTime',
  path: '$context.path',
  status: '$context.status',
  milliseconds: '$context.responseLatency',
});

/** The public, read-only API and dashboard. */
export class Api extends Construct {
  readonly httpApi: HttpApi;

  constructor(scope: Construct, id: string, config: Config) {
    super(scope, id);
    const { lambda } = new JobFunction(this, 'Handler', {
      config,
      job: 'api',
      handler: 'handler',
      memoryMb: 1024,
      seconds: 29,
      sections: ['api', 'alerts'],
      reservedConcurrency: CONCURRENCY,
    });
    this.httpApi = new HttpApi(this, 'Http', { apiName: config.aws.stack_name, createDefaultStage: false });
    const integration = new HttpLambdaIntegration('Lambda', lambda);
    const methods = [HttpMethod.GET, HttpMethod.HEAD, HttpMethod.OPTIONS];
    for (const path of ['/', '/{path+}']) this.httpApi.addRoutes({ path, methods, integration });
    const rateLimit = config.api.requests_per_second;
    new HttpStage(this, 'Stage', {
      httpApi: this.httpApi,
      autoDeploy: true,
      throttle: { rateLimit, burstLimit: 2 * rateLimit },
      accessLogSettings: {
        destination: new LogGroupLogDestination(logGroup(this, config)),
        format: AccessLogFormat.custom(ACCESS_LOG),
      },
    });
    acknowledge(this.httpApi, { APIG4: 'The data is public and the API only reads it.' });
  }
}

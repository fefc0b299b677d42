import { type HttpApi, HttpMethod, type IHttpRouteAuthorizer } from 'aws-cdk-lib/aws-apigatewayv2';
import { HttpLambdaIntegration } from 'aws-cdk-lib/aws-apigatewayv2-integrations';
import { type ITopic, Topic } from 'aws-cdk-lib/aws-sns';
import { Construct } from 'constructs';
import type { Config } from '../functions/platform/config-schema.js';
import { REVIEW_PATH } from '../functions/platform/sign-in.js';
import { JobFunction } from './job-function.js';

interface ReviewProps {
  readonly config: Config;
  readonly httpApi: HttpApi;
  readonly authorizer: IHttpRouteAuthorizer;
}

/** The only function of the site that can write. Every request to it needs a token from the OIDC issuer. */
export class Review extends Construct {
  /** Gets a message after each mark. */
  readonly marks: ITopic;

  constructor(scope: Construct, id: string, { config, httpApi, authorizer }: ReviewProps) {
    super(scope, id);
    const { lambda } = new JobFunction(this, 'Writer', {
      config,
      job: 'api',
      handler: 'review',
      memoryMb: 1024,
      seconds: 29,
      sections: ['alerts', 'review'],
    });
    this.marks = new Topic(this, 'Marks', { enforceSSL: true });
    this.marks.grantPublish(lambda);
    lambda.addEnvironment('MARKS_TOPIC', this.marks.topicArn);
    httpApi.addRoutes({
      path: `${REVIEW_PATH}/{path+}`,
      methods: [HttpMethod.GET, HttpMethod.POST],
      integration: new HttpLambdaIntegration('Review', lambda),
      authorizer,
    });
  }
}

import { App, Stack } from 'aws-cdk-lib';
import { type ConfigOverrides, loadConfig, OoniPipe } from '../../../cdk/index.js';
import { scratchFolder } from '../services.js';

const ACCOUNT = '123456789012';
export const REGION = 'eu-central-1';

export const arn = (service: string, resource: string) => `arn:aws:${service}:${REGION}:${ACCOUNT}:${resource}`;

export const SERVER_ADDRESS = '192.0.2.10';
const ATTRIBUTES: Record<string, string> = {
  ApiEndpoint: 'https://gateway.example',
  DomainName: 'dashboard.example',
  PrimaryPrivateIpAddress: SERVER_ADDRESS,
};

export interface Resource {
  id: string;
  arn: string;
  Type: string;
  Properties: any;
  Metadata?: any;
  DependsOn?: string[];
}

export function synthesize(overrides: ConfigOverrides = {}, prepare: (app: App) => void = () => undefined) {
  // The functions run from `dist` itself, which saves a copy of every bundle.
  const context = { 'aws:cdk:disable-asset-staging': true, 'aws:cdk:enable-asset-metadata': true };
  const app = new App({ outdir: scratchFolder(), context });
  new OoniPipe(new Stack(app, 'oonipipe'), 'Pipeline', { config: loadConfig({}, overrides) });
  prepare(app);
  const assembly = app.synth();
  const { Resources, Rules } = assembly.getStackByName('oonipipe').template;
  return { ...deploy(Resources), rules: Rules, stacks: assembly.stacks };
}

/** The template as CloudFormation would create it: every reference replaced by a name or an ARN. */
function deploy(declared: Record<string, any>) {
  function arnOf(id: string): string {
    const { Type, Properties } = declared[id];
    if (Type === 'AWS::S3::Bucket') return `arn:aws:s3:::${id.toLowerCase()}`;
    if (Type === 'AWS::StepFunctions::StateMachine')
      return arn('states', `stateMachine:${Properties.StateMachineName}`);
    return arn(Type.split('::')[1].toLowerCase(), id);
  }

  function ref(id: string) {
    const pseudo = {
      'AWS::Partition': 'aws',
      'AWS::Region': REGION,
      'AWS::StackId': arn('cloudformation', 'stack/oonipipe/1'),
      'AWS::AccountId': ACCOUNT,
      'AWS::URLSuffix': 'amazonaws.com',
    }[id];
    if (pseudo) return pseudo;
    if (/::(Topic|StateMachine|Secret)$/.test(declared[id].Type)) return arnOf(id);
    return declared[id].Type === 'AWS::S3::Bucket' ? id.toLowerCase() : id;
  }

  function resolve(value: any): any {
    if (Array.isArray(value)) return value.map(resolve);
    if (typeof value !== 'object' || value === null) return value;
    if (value.Ref) return ref(value.Ref);
    if (value['Fn::Join']) return resolve(value['Fn::Join'][1]).join(value['Fn::Join'][0]);
    if (value['Fn::GetAtt']) return ATTRIBUTES[value['Fn::GetAtt'][1]] ?? arnOf(value['Fn::GetAtt'][0]);
    return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, resolve(inner)]));
  }

  const resources: Resource[] = Object.entries(declared).map(([id, resource]) => ({
    id,
    arn: arnOf(id),
    ...resolve(resource),
  }));
  const ofType = (type: string) => resources.filter(({ Type }) => Type === `AWS::${type}`);

  function statementsOf(roleArn: string): any[] {
    return ofType('IAM::Policy')
      .filter(({ Properties }) => Properties.Roles.some((role: string) => arnOf(role) === roleArn))
      .flatMap(({ Properties }) => Properties.PolicyDocument.Statement);
  }

  const matches = (patterns: string | string[], text: string) =>
    [patterns]
      .flat()
      .some((pattern) =>
        new RegExp(`^${pattern.replace(/[.+$]/g, '\\$&').replaceAll('*', '.*').replaceAll('?', '.')}$`).test(text),
      );

  return {
    resources,
    ofType,
    statementsOf,
    byArn: (wanted: string) => resources.find((resource) => resource.arn === wanted)!,
    /** The one resource of a type whose logical id holds this name. */
    named: (type: string, name: string) => ofType(type).find(({ id }) => id.includes(name))!,
    codeOf: ({ Metadata }: Resource): string => Metadata['aws:asset:path'],
    allows: (roleArn: string, action: string, resource: string) =>
      statementsOf(roleArn).some(
        ({ Effect, Action, Resource }) => Effect === 'Allow' && matches(Action, action) && matches(Resource, resource),
      ),
  };
}

export type Template = ReturnType<typeof synthesize>;

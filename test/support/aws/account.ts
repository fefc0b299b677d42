import { randomUUID } from 'node:crypto';
import { type IncomingMessage, request as forward, type ServerResponse } from 'node:http';
import { execute, NESTED_EXECUTION, nestedReply } from '../../../cli/local/state-machine.js';
import { listen } from '../http.js';
import { lambdaService, MAX_STATE_BYTES } from './lambda.js';
import { arn, type Template } from './template.js';

interface Execution {
  name: string;
  executionArn: string;
  stateMachineArn: string;
  input: string;
  status: string;
  output?: string;
  cause?: string;
  done: Promise<any>;
}

function objectAction(method: string, search: URLSearchParams) {
  if (method === 'DELETE') return search.has('uploadId') ? 'AbortMultipartUpload' : 'DeleteObject';
  return method === 'GET' || method === 'HEAD' ? 'GetObject' : 'PutObject';
}

/** The access key of a person, who may do anything. */
const ENGINEER = 'testing';

/**
 * An AWS account on loopback, holding a synthesized template. It answers for Secrets Manager, SNS and Step Functions,
 * passes S3 on to a real server, and refuses and records each call that the caller's role does not allow.
 */
export async function awsAccount(template: Template, { s3, secrets }: { s3: string; secrets: Record<string, string> }) {
  const calls = new Set<string>();
  const denied: string[] = [];
  const published: { topic: string; message: string }[] = [];
  const executions: Execution[] = [];

  function authorize(roleId: string | undefined, action: string, resource: string) {
    if (roleId === ENGINEER) return;
    calls.add(action);
    const role = template.resources.find(({ id }) => id === roleId);
    if (role && template.allows(role.arn, action, resource)) return;
    denied.push(`${roleId} ${action} ${resource}`);
    throw Object.assign(new Error(`Not allowed: ${denied.at(-1)}`), { name: 'AccessDeniedException' });
  }

  function start(stateMachineArn: string, input: unknown, name: string = randomUUID()) {
    const { DefinitionString, DefinitionSubstitutions, RoleArn } = template.byArn(stateMachineArn).Properties;
    const role = template.byArn(RoleArn).id;
    async function invoke(resource: string, event: any) {
      if (JSON.stringify(event).length > MAX_STATE_BYTES) throw new Error('States.DataLimitExceeded');
      if (resource !== NESTED_EXECUTION) {
        authorize(role, 'lambda:InvokeFunction', resource);
        return lambda.invoke(template.byArn(resource), event);
      }
      authorize(role, 'states:StartExecution', event.StateMachineArn);
      const child = start(event.StateMachineArn, event.Input);
      authorize(role, 'states:DescribeExecution', child.executionArn);
      return nestedReply(child.done);
    }
    const definition = DefinitionString.replace(
      /\$\{(\w+)\}/g,
      (_: string, key: string) => DefinitionSubstitutions[key],
    );
    const done = execute({ definition, input, invoke, retryMs: 200 });
    const executionArn = `${stateMachineArn.replace(':stateMachine:', ':execution:')}:${name}`;
    const execution: Execution = {
      name,
      executionArn,
      stateMachineArn,
      input: JSON.stringify(input),
      status: 'RUNNING',
      done,
    };
    executions.unshift(execution);
    done.then(
      (output) => Object.assign(execution, { status: 'SUCCEEDED', output: JSON.stringify(output) }),
      (error) => Object.assign(execution, { status: 'FAILED', cause: error.message }),
    );
    return execution;
  }

  const operations: Record<string, (input: any, caller?: string) => object> = {
    GetSecretValue({ SecretId }, caller) {
      authorize(
        caller,
        'secretsmanager:GetSecretValue',
        SecretId.startsWith('arn:') ? SecretId : arn('secretsmanager', `secret:${SecretId}-AbCdEf`),
      );
      if (!(SecretId in secrets))
        throw Object.assign(new Error('No such secret'), { name: 'ResourceNotFoundException' });
      return { SecretString: secrets[SecretId] };
    },
    StartExecution({ stateMachineArn, name, input }, caller) {
      authorize(caller, 'states:StartExecution', stateMachineArn);
      if (!/^[\w-]{1,80}$/.test(name)) throw Object.assign(new Error(name), { name: 'InvalidName' });
      if (executions.some((other) => other.name === name))
        throw Object.assign(new Error(name), { name: 'ExecutionAlreadyExists' });
      return start(stateMachineArn, JSON.parse(input), name);
    },
    ListStateMachines: () => ({
      stateMachines: template
        .ofType('StepFunctions::StateMachine')
        .map(({ arn, Properties }) => ({ stateMachineArn: arn, name: Properties.StateMachineName })),
    }),
    ListExecutions: ({ stateMachineArn }) => ({
      executions: executions.filter((each) => each.stateMachineArn === stateMachineArn),
    }),
    DescribeExecution: ({ executionArn }) => executions.find((each) => each.executionArn === executionArn)!,
    ListMapRuns: ({ executionArn }) => ({ mapRuns: [{ mapRunArn: executionArn }] }),
    DescribeMapRun({ mapRunArn }) {
      const since = executions.slice(
        0,
        executions.findIndex((each) => each.executionArn === mapRunArn),
      );
      const days = since.filter(({ input }) => input.includes('"day"'));
      const running = days.filter(({ status }) => status === 'RUNNING').length;
      return { itemCounts: { total: days.length, running, succeeded: days.length - running } };
    },
  };

  function passToS3(request: IncomingMessage, body: Buffer, response: ServerResponse, caller?: string) {
    const { pathname, searchParams } = new URL(request.url!, s3);
    const action = searchParams.has('list-type') ? 'ListBucket' : objectAction(request.method!, searchParams);
    authorize(caller, `s3:${action}`, `arn:aws:s3:::${decodeURIComponent(pathname).slice(1).replace(/\/$/, '')}`);
    const { authorization, expect, ...headers } = request.headers;
    forward(s3 + request.url, { method: request.method, headers }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode!, reply.headers)),
    ).end(body);
  }

  const server = await listen((request, body, response) => {
    const [, caller, service] = /Credential=(\w+)\/\d+\/[\w-]+\/(\w+)/.exec(request.headers.authorization ?? '') ?? [];
    try {
      if (service === 's3' || service === undefined) return passToS3(request, body, response, caller);
      if (service === 'sns') {
        const form = new URLSearchParams(body.toString());
        authorize(caller, `sns:${form.get('Action')}`, form.get('TopicArn')!);
        if (form.get('Action') === 'GetTopicAttributes')
          return response.end('<GetTopicAttributesResponse><GetTopicAttributesResult/></GetTopicAttributesResponse>');
        published.push({ topic: form.get('TopicArn')!, message: form.get('Message')! });
        return response.end(
          '<PublishResponse><PublishResult><MessageId>1</MessageId></PublishResult></PublishResponse>',
        );
      }
      const operation = String(request.headers['x-amz-target']).split('.')[1]!;
      response.end(JSON.stringify(operations[operation]!(JSON.parse(body.toString()), caller)));
    } catch (error) {
      const { name, message } = error as Error;
      if (service === 's3' || service === undefined)
        return response.writeHead(403).end('<Error><Code>AccessDenied</Code></Error>');
      response.writeHead(400).end(JSON.stringify({ __type: name, message }));
    }
  });
  const lambda = lambdaService(template, server.url);

  return {
    url: server.url,
    calls,
    denied,
    published,
    executions,
    lambda,
    /** Fires the template's schedule of this name, as EventBridge would at that time. */
    fire(schedule: string, time: string) {
      const [{ Arn, RoleArn, Input, InputTransformer }] = template.named('Events::Rule', `Schedules${schedule}`)
        .Properties.Targets;
      authorize(template.byArn(RoleArn).id, 'states:StartExecution', Arn);
      return start(Arn, JSON.parse(Input ?? InputTransformer.InputTemplate.replace('<time>', JSON.stringify(time))))
        .done;
    },
    schedules: template.ofType('Events::Rule').map(({ Properties }) => Properties.Description as string),
    start,
    async close() {
      lambda.close();
      await server.close();
    },
  };
}

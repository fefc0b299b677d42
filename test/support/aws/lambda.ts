import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { REGION, type Resource, type Template } from './template.js';

/** An invocation's limit is 6 MB, and a state's 256 KiB. */
export const MAX_STATE_BYTES = 256 * 1024;

const failure = (name: string, message: string) => Object.assign(new Error(message), { name });

/** A function that is killed has, to its caller, run out of time. */
function outcomeOf(child: ChildProcess) {
  return new Promise<any>((resolve, reject) => {
    const killed = () => reject(failure('Sandbox.Timedout', 'Task timed out'));
    child.once('exit', killed).once('message', (outcome) => {
      child.off('exit', killed);
      resolve(outcome);
    });
  });
}

/** Runs the template's functions, each in processes of its own, with its bundle, its environment and its role. */
export function lambdaService(template: Template, endpoint: string) {
  const all: ChildProcess[] = [];
  const idle = new Map<string, ChildProcess[]>();
  const busy = new Map<string, number>();
  const working = new Set<ChildProcess>();
  const logs: string[] = [];

  async function start(lambda: Resource) {
    const { Environment, Handler, Role } = lambda.Properties;
    const env = {
      ...Environment.Variables,
      _HANDLER: Handler,
      LAMBDA_TASK_ROOT: template.codeOf(lambda),
      AWS_REGION: REGION,
      // The endpoint reads the caller's role from the key that signed the request.
      AWS_ACCESS_KEY_ID: template.byArn(Role).id,
      AWS_SECRET_ACCESS_KEY: 'testing',
      AWS_ENDPOINT_URL: endpoint,
      AWS_EC2_METADATA_DISABLED: 'true',
    };
    const child = fork(new URL('lambda-runtime.js', import.meta.url), { env, execArgv: [], silent: true });
    all.push(child);
    for (const stream of [child.stdout!, child.stderr!]) stream.on('data', (chunk) => logs.push(String(chunk)));
    const crashed = once(child, 'close').then(() =>
      Promise.reject(new Error(`${lambda.id} did not start: ${logs.at(-1)}`)),
    );
    await Promise.race([once(child, 'message'), crashed]);
    return child;
  }

  async function invoke(lambda: Resource, event: unknown) {
    const { id, Properties } = lambda;
    if ((busy.get(id) ?? 0) >= (Properties.ReservedConcurrentExecutions ?? Infinity))
      throw failure('Lambda.TooManyRequestsException', 'Rate Exceeded.');
    busy.set(id, (busy.get(id) ?? 0) + 1);
    try {
      const child = idle.get(id)?.pop() ?? (await start(lambda));
      child.send({ event, timeoutMs: Properties.Timeout * 1000 });
      working.add(child);
      const { result, error } = await outcomeOf(child).finally(() => working.delete(child));
      if (!child.killed) idle.set(id, [...(idle.get(id) ?? []), child]);
      if (error) throw failure(error.errorType, JSON.stringify(error));
      return result;
    } finally {
      busy.set(id, busy.get(id)! - 1);
    }
  }

  return {
    invoke,
    logs,
    killWorking: () => working.forEach((child) => child.kill('SIGKILL')),
    close: () => all.forEach((child) => child.kill()),
  };
}

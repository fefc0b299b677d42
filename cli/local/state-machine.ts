import { randomUUID } from 'node:crypto';
import type { StateMachine } from 'aws-local-stepfunctions';

type Definition = ConstructorParameters<typeof StateMachine>[0];
type Json = Parameters<StateMachine['run']>[0];

interface State {
  readonly Type: string;
  readonly Resource?: string;
  readonly ItemProcessor?: States;
  readonly Branches?: readonly States[];
  TimeoutSeconds?: number;
}

interface States {
  readonly States: Readonly<Record<string, State>>;
}

export interface Execution {
  /** The text of an `.asl.json` file. */
  readonly definition: string;
  readonly input: unknown;
  /** Does a Task's work. Every Task comes here, so none can reach AWS. */
  invoke(resource: string, input: unknown): Promise<unknown>;
  /** Replaces the wait before each retry. Default: as the definition says. */
  readonly retryMs?: number;
}

/** The runner would give up on a Task after a minute while it ran on. This is the longest that a timer can wait. */
const NO_TIMEOUT_SECONDS = 2_000_000;

function tasksOf({ States }: States): [string, State][] {
  return Object.entries(States).flatMap(([name, state]): [string, State][] =>
    state.Type === 'Task'
      ? [[name, state]]
      : [...(state.Branches ?? []), ...(state.ItemProcessor ? [state.ItemProcessor] : [])].flatMap(tasksOf),
  );
}

/** A polyfill of `Promise.withResolvers`, the only thing that the runner needs from Node 22. */
function withResolvers(): object {
  const settlers = {};
  const promise = new Promise((resolve, reject) => Object.assign(settlers, { resolve, reject }));
  return { promise, ...settlers };
}

/** A Task's input and output are serialised as JSON, as they are on AWS. */
function asJson(value: unknown): Json {
  return JSON.parse(JSON.stringify(value ?? null)) as Json;
}

/** Runs a state machine in this process. It throws the error that ended the execution, under that error's name. */
export async function execute({ definition, input, invoke, retryMs }: Execution): Promise<unknown> {
  if (!('withResolvers' in Promise)) Object.assign(Promise, { withResolvers });
  const { StateMachine, ExecutionError } = await import('aws-local-stepfunctions');
  const machine = JSON.parse(definition) as Definition & States;
  const tasks = tasksOf(machine);
  for (const [, state] of tasks) state.TimeoutSeconds = NO_TIMEOUT_SECONDS;
  const overrides = {
    taskResourceLocalHandlers: Object.fromEntries(
      tasks.map(([name, { Resource = '' }]) => [
        name,
        async (event: Json) => asJson(await invoke(Resource, asJson(event))),
      ]),
    ),
    retryIntervalOverrides: retryMs === undefined ? {} : Object.fromEntries(tasks.map(([name]) => [name, retryMs])),
  };
  // The shipped definitions are validated by the tests, which spares each run the time.
  const runner = new StateMachine(machine, { validationOptions: { noValidate: true } });
  try {
    return await runner.run(asJson(input), { overrides, context: { Execution: { Name: randomUUID() } } }).result;
  } catch (error) {
    throw error instanceof ExecutionError ? error.cause : error;
  }
}

export const NESTED_EXECUTION = 'arn:aws:states:::states:startExecution.sync:2';

/** Step Functions' reply to a Task that waits for another execution. */
export async function nestedReply(execution: Promise<unknown>): Promise<object> {
  try {
    return { Status: 'SUCCEEDED', Output: await execution };
  } catch (error) {
    const { name, message } = error as Error;
    const failure = new Error(JSON.stringify({ Status: 'FAILED', Error: name, Cause: message }), { cause: error });
    throw Object.assign(failure, { name: 'States.TaskFailed' });
  }
}

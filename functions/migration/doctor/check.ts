import { messageOf } from '../../platform/errors.js';

/** `warning`: the pipeline works, but not as well as it could. */
export type Status = 'ok' | 'warning' | 'failed';

export interface CheckResult {
  readonly check: string;
  readonly status: Status;
  /** What was found and, if there is a problem, how to fix it. It holds no secret. */
  readonly detail: string;
}

export type Result = Omit<CheckResult, 'check'>;

export const ok = (detail: string): Result => ({ status: 'ok', detail });
export const warning = (detail: string): Result => ({ status: 'warning', detail });
export const failed = (detail: string): Result => ({ status: 'failed', detail });

export const hasFailed = (results: readonly CheckResult[]): boolean =>
  results.some(({ status }) => status === 'failed');

/** The first line of an error, with its cause where that says more, as behind "fetch failed". */
export function reasonOf(error: unknown): string {
  const cause = error instanceof TypeError && error.cause ? error.cause : error;
  const [line = ''] = (messageOf(cause) || String(cause)).trim().split('\n');
  return line.slice(0, 400).replace(/[.\s]+$/, '');
}

const WRITABLE_ADVICE =
  "The user's profile is read-only. Run ALTER USER ... SETTINGS readonly = 0, as docs/deployment.md has it";

/** Runs a check. If it throws, it has failed, and `advice` says what to do. */
export async function examine(check: string, advice: string, run: () => Promise<Result>): Promise<CheckResult> {
  const explain = (error: { type?: string }): Result =>
    failed(`${reasonOf(error)}. ${error.type === 'READONLY' ? WRITABLE_ADVICE : advice}`);
  return { check, ...(await run().catch(explain)) };
}

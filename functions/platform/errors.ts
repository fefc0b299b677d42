// State machines retry and catch by error name, so these names are a contract.

/** The call itself is wrong: a flag, a setting or a workflow input. The command line exits with 2. */
export class UsageError extends Error {
  override name = 'UsageError';
}

/** The same step may well succeed a little later. */
export class TransientError extends Error {
  override name = 'TransientError';
}

/** A statement of an earlier attempt is still running on the server. The workflow waits and asks again. */
export class StatementRunning extends Error {
  override name = 'StatementRunning';
}

/** A replica does not show rows that were written. The unit is recorded as failed, and the next run tries it again. */
export class RowsNotVisible extends Error {
  override name = 'RowsNotVisible';
}

const TRANSIENT_CLICKHOUSE_TYPES = new Set([
  'ABORTED',
  'ALL_CONNECTION_TRIES_FAILED',
  'CANNOT_ASSIGN_ALTER',
  'CANNOT_SCHEDULE_TASK',
  'KEEPER_EXCEPTION',
  'NETWORK_ERROR',
  'NO_ZOOKEEPER',
  'REPLICA_IS_NOT_IN_QUORUM',
  'SOCKET_TIMEOUT',
  'TABLE_IS_READ_ONLY',
  'TIMEOUT_EXCEEDED',
  'TOO_FEW_LIVE_REPLICAS',
  'TOO_MANY_PARTS',
  'TOO_MANY_SIMULTANEOUS_QUERIES',
  'UNKNOWN_STATUS_OF_INSERT',
]);

const TRANSIENT_SOCKET_CODES = new Set([
  'EAI_AGAIN',
  'ECONNABORTED',
  'ECONNREFUSED',
  'ECONNRESET',
  'EHOSTUNREACH',
  'ENETUNREACH',
  'EPIPE',
  'ERR_STREAM_PREMATURE_CLOSE',
  'ETIMEDOUT',
  'UND_ERR_CONNECT_TIMEOUT',
  'UND_ERR_SOCKET',
]);

interface ErrorDetails extends Error {
  readonly type?: string;
  readonly code?: string;
  readonly $metadata?: { readonly httpStatusCode?: number };
}

/** Whether an error of ClickHouse, of an AWS client or of a socket is worth a retry. */
export function isTransient(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  const { name, message, type = '', code = '', $metadata, cause }: ErrorDetails = error;
  const status = $metadata?.httpStatusCode ?? 0;
  return (
    name === 'TransientError' ||
    name === 'TimeoutError' ||
    name === 'ThrottlingException' ||
    // The ClickHouse client gives its own timeout no name or code.
    message === 'Timeout error.' ||
    // It also hides the status of a reply, so a load balancer's is known only by its page.
    /^\s*<.*\b(502 Bad Gateway|503 Service|504 Gateway)/is.test(message) ||
    TRANSIENT_CLICKHOUSE_TYPES.has(type) ||
    // The whole server's memory frees up as others finish. A statement's own limit will be hit again.
    (type === 'MEMORY_LIMIT_EXCEEDED' && message.includes('(total)')) ||
    TRANSIENT_SOCKET_CODES.has(code) ||
    status === 429 ||
    status >= 500 ||
    isTransient(cause)
  );
}

/** A statement that exceeded a limit of the server will exceed it again, so a retry does not help. */
export function exceedsResourceLimit(error: unknown): boolean {
  const { type, message } = error as { type?: string; message?: string };
  return type === 'TIMEOUT_EXCEEDED' || type === 'MEMORY_LIMIT_EXCEEDED' || message === 'Timeout error.';
}

/** ClickHouse quotes the whole statement between an unknown name and its hint, and our generated statements are very long. */
const QUOTED_STATEMENT = /( in scope .{200}).{200}.*?(\. Maybe you meant.*)?$/s;

export function messageOf(error: unknown): string {
  if (error instanceof AggregateError && error.message === '') return error.errors.map(messageOf).join('; ');
  return error instanceof Error ? error.message.replace(QUOTED_STATEMENT, '$1…$2') : String(error);
}

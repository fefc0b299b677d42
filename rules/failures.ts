// Kinds of failure, as SQL.
import { arrayOf, literal } from './sql-text.js';

/** Failures that the probe itself causes. */
export const LOCAL_FAILURES = arrayOf([
  'network_unreachable',
  'network_down',
  'address_not_available',
  'address_family_not_supported',
  'address_in_use',
  'bad_file_descriptor',
  'no_buffer_space',
  'interrupted',
  'operation_canceled',
  'permission_denied',
]);

/** The peer, or someone impersonating it, closed the connection. The last three are names from ooniprobe 2. */
export const CUT_FAILURES = arrayOf([
  'connection_reset',
  'eof_error',
  'connection_aborted',
  'response_never_received',
  'connection_lost_error',
  'connection_done',
]);

/** A pattern for a tool that is missing, wrongly set up, stopped, or refused by the server that it did reach. */
export const TOOL_FAULTS = literal(
  '(?i)not.?found|no such file|not.?installed|cannot find|executable|permission denied|no space left|config|credential|auth mismatch|bad auth|auth.?failed|context canceled',
);

/** A server sends its part of a handshake at once, so bytes that still come after this long were held back on the way. */
export const TRICKLE_SECONDS = 1;

/** A website's test gives up within a few minutes. One that took this long was put to sleep, as phones do to apps. */
export const SUSPENDED_SECONDS = 600;

export function timedOut(error: string): string {
  return `match(${error}, 'timeout|timed_out')`;
}

/** What a network can do to a connection, unlike an alert or a certificate, which a server sends. */
export function wasDisrupted(error: string): string {
  return `(${timedOut(error)} OR ${error} IN ${CUT_FAILURES} OR ${error} IN ('connection_refused', 'host_unreachable'))`;
}

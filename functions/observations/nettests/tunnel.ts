import { failureOf } from '../endpoints/failures.js';
import type { WebRow } from '../endpoints/operation.js';
import { type Fields, flag, number, records } from '../measurement/values.js';

/** The failure of a tool that says no more than that it failed. */
export const UNSPECIFIED_FAILURE = 'bootstrap_failed';

/**
 * How a circumvention tool's start went, as a row, or no row if the keys do not tell. A failure that came after the
 * tunnel was up is tagged `bootstrapped`.
 */
export function outcomeOf(keys: Fields, tool: Pick<WebRow, 'target_id' | 'target_protocol'>): WebRow[] {
  const success = flag(keys.bootstrapped_success) ?? flag(keys.success_handshake) ?? flag(keys.success);
  const stated = failureOf(keys.failure) ?? failureOf(keys.error);
  // Beside a failure, the time may be how long the tool tried. Only a request then shows that there was a tunnel.
  const wasTimed = Boolean(number(keys.bootstrap_time)) && (stated === null || records(keys.requests).length > 0);
  const isUp = success === 1 || (success === null && wasTimed) || number(keys.tor_progress) === 100;
  const target_failure = stated ?? (success === 0 && !isUp ? UNSPECIFIED_FAILURE : null);
  if (!isUp && target_failure === null) return [];
  return [{ ...tool, target_failure, tags: isUp && target_failure !== null ? ['bootstrapped'] : [] }];
}

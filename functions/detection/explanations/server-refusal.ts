import type { Case, Support } from './case.js';

/** Hypothesis: the server itself turns these visitors away. Tier 2 has shown that of each measurement. */
export function serverRefusal({ failure }: Pick<Case, 'failure'>): Support {
  return failure === 'refused' ? 'finding' : undefined;
}

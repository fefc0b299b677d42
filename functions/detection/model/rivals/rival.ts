import type { Thresholds } from '../../../../rules/detection.js';
import type { EventKind } from '../../../../rules/event-kinds.js';
import type { Seconds } from '../../../platform/time.js';
import type { Case } from '../cases.js';
import type { Abroad, AbroadCounts } from './abroad.js';
import type { LossCounts } from './loss.js';

/** What a rival knows besides the case. */
export interface Context {
  /** The end of the hour that is being judged. */
  readonly now: Seconds;
  readonly probe_cc: string;
  readonly thresholds: Thresholds;
  /** What the case must pay. */
  readonly cost: number;
  /** Whether the case would only add to an event that is already declared. */
  readonly isRelated: boolean;
  readonly abroad: Abroad;
  readonly abroadCounts: AbroadCounts;
  readonly losses: LossCounts;
}

/** Another explanation of a case's failures. */
export interface Explanation {
  readonly kind: EventKind | 'chance';
  readonly scope: string;
  /** By how much the case's evidence exceeds this one's score. The case wins if that pays its own cost. */
  readonly lead: number;
}

/** It gives nothing where it does not apply. */
export type Rival = (found: Case, context: Context) => Explanation | undefined;

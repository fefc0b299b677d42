import { DETECTION, THRESHOLDS } from '../../rules/detection.js';
import { RULE_SET_ID } from '../../rules/rule-set-id.js';
import type { Database } from '../platform/database/database.js';
import { PARSER_VERSION } from './objects.js';
import { type Override, readOverrides } from './overrides.js';

/**
 * Everything that results depend on, other than the data. Operators choose only `overrides`; the rest ships with the version.
 */
export interface Parameters {
  readonly parser_version: number;
  readonly rule_set: string;
  readonly detection: object;
  readonly thresholds: object;
  readonly overrides: readonly Override[];
}

export async function readParameters(db: Database): Promise<Parameters> {
  return {
    parser_version: PARSER_VERSION,
    rule_set: RULE_SET_ID,
    detection: DETECTION,
    thresholds: THRESHOLDS,
    // A day's detection rests on all days before it, and a block's end on days after the report.
    overrides: await readOverrides(db),
  };
}

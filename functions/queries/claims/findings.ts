// What a row of findings says, in the same words on the command line, on a page and in a report.
import { fromIso } from '../../platform/time.js';
import { counted, dateSpan, number, shortDate } from './format.js';

interface Found {
  readonly n_sites_blocked: number;
  readonly n_sites_slowed: number;
  readonly n_sites_inferred: number;
  readonly n_ongoing: number;
  readonly inputs: readonly string[];
  readonly started_at: string | null;
  readonly ended_at: string | null;
  readonly last_blocked_at: string | null;
}

/** Like `3 blocked, 1 slowed, 2 inferred`. Empty if there is no block. */
export function describeSites({ n_sites_blocked, n_sites_slowed, n_sites_inferred, inputs }: Found): string {
  const counts = {
    [inputs.length > 0 ? 'with blocked pages' : 'blocked']: n_sites_blocked,
    slowed: n_sites_slowed,
    inferred: n_sites_inferred,
  };
  return Object.entries(counts)
    .flatMap(([word, count]) => (count > 0 ? `${number(count)} ${word}` : []))
    .join(', ');
}

/** The same for a row that is one site. */
export function describeSite({ n_sites_blocked, n_sites_slowed, inputs }: Found): string {
  if (n_sites_blocked + n_sites_slowed === 0) return 'Inferred from other sites';
  if (inputs.length > 0) return `${counted(inputs.length, 'page')} ${n_sites_blocked > 0 ? 'blocked' : 'slowed'}`;
  return n_sites_blocked > 0 ? 'Blocked' : 'Slowed';
}

/** Like `8 to 24 Nov 2023`. Empty if there is no block. */
export function describeSpan({ started_at, ended_at, last_blocked_at, n_ongoing }: Found): string {
  if (started_at === null || last_blocked_at === null) return '';
  if (ended_at !== null) return dateSpan(started_at, fromIso(ended_at) - 1, shortDate);
  return `${dateSpan(started_at, last_blocked_at, shortDate)}, ${n_ongoing > 0 ? 'and going on' : 'no end seen'}`;
}

import type { JSX } from 'preact';
import { INTERFERENCE } from '../../rules/verdicts.js';
import { href, type Query } from '../api.js';
import { number, share } from '../words.js';

/** The filter of the measurements page for the verdicts that the dashboard calls "failed". */
export const FAILED = { verdict: INTERFERENCE.join(',') };

interface CountProps {
  readonly n: number;
  /**
   * The filters with which the measurements page lists exactly these measurements. Without them the count is no link.
   */
  readonly of: Query | undefined;
}

/** A count that links to the measurements behind it. */
export function Count({ n, of }: CountProps): JSX.Element {
  if (n === 0 || !of) return <>{number(n)}</>;
  return (
    <a class="count" href={href('/measurements', of)}>
      {number(n)}
    </a>
  );
}

/** Like `89 of 100 (89%)`. Its heading must say what the whole is. */
export function Share({ part, whole }: { readonly part: CountProps; readonly whole: CountProps }): JSX.Element {
  if (whole.n === 0) return <span class="note">Not measured</span>;
  return (
    <span class="share">
      <Count {...part} /> of <Count {...whole} /> ({share(part.n, whole.n)})
    </span>
  );
}

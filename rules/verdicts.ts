export const VERDICTS = ['blocked', 'likely_blocked', 'impaired', 'down', 'ok', 'insufficient'] as const;
export type Verdict = (typeof VERDICTS)[number];

/** The verdicts that count as blocking. */
export const INTERFERENCE: readonly Verdict[] = ['blocked', 'likely_blocked', 'impaired'];

/** The nearest of the four outcomes that OONI Explorer shows. */
export const OONI_OUTCOMES = {
  blocked: 'confirmed',
  likely_blocked: 'anomaly',
  impaired: 'anomaly',
  down: 'failure',
  ok: 'ok',
  insufficient: 'failure',
} as const satisfies Record<Verdict, string>;

export type OoniOutcome = (typeof OONI_OUTCOMES)[Verdict];

/**
 * From least to most severe. An unjudged test has no verdict. An app with one part working and another down counts as
 * working.
 */
export const BY_SEVERITY: readonly (Verdict | '')[] = [
  '',
  'insufficient',
  'down',
  'ok',
  'impaired',
  'likely_blocked',
  'blocked',
];

/** A cell with fewer conclusive measurements than this is `insufficient`, unless it is `blocked` by an artefact. */
export const CELL_FLOOR = 3;

/** The measurements of a cell that share a verdict and a mechanism. */
export interface Tally {
  readonly verdict: Verdict;
  readonly mechanism: string;
  readonly count: number;
  /** The uid of one of them. */
  readonly witness: string;
}

export interface CellVerdict {
  readonly verdict: Verdict;
  readonly mechanism: string;
  /** Empty if the verdict is `insufficient`. */
  readonly witness: string;
  /** Measurements that are `blocked`, `likely_blocked` or `impaired`. */
  readonly n_blocked: number;
  /** Measurements that are not `insufficient`. */
  readonly n_conclusive: number;
  readonly n_measurements: number;
}

/** The kinds of interference vote together, so that they do not split their own vote. A tie goes to the milder class. */
const CLASSES: readonly (readonly Verdict[])[] = [['ok'], ['down'], INTERFERENCE];

function total(tallies: readonly Tally[]): number {
  return tallies.reduce((sum, { count }) => sum + count, 0);
}

function byDominance(a: Tally, b: Tally): number {
  return (
    b.count - a.count ||
    VERDICTS.indexOf(a.verdict) - VERDICTS.indexOf(b.verdict) ||
    (a.mechanism < b.mechanism ? -1 : 1)
  );
}

/** The verdict of any group of measurements: its dominant class, and the commonest verdict and mechanism in it. */
export function cellVerdict(tallies: readonly Tally[]): CellVerdict {
  const classes = CLASSES.map((verdicts) => tallies.filter(({ verdict }) => verdicts.includes(verdict)));
  const counts = {
    n_blocked: total(classes.at(-1) ?? []),
    n_conclusive: total(classes.flat()),
    n_measurements: total(tallies),
  };
  const [top] = classes.reduce((best, next) => (total(next) > total(best) ? next : best)).toSorted(byDominance);
  if (top === undefined || (counts.n_conclusive < CELL_FLOOR && top.verdict !== 'blocked')) {
    return { verdict: 'insufficient', mechanism: '', witness: '', ...counts };
  }
  return { verdict: top.verdict, mechanism: top.mechanism, witness: top.witness, ...counts };
}

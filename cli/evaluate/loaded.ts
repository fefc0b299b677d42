import { sql } from '../../functions/platform/assets.js';
import { groupBy, setOf } from '../../functions/platform/collections.js';
import { type Database, queryOne } from '../../functions/platform/database/database.js';
import { DAY, HOUR, type Seconds, startOfDay, type TimeRange, toIso } from '../../functions/platform/time.js';

/** How much is loaded before a label, so that the detector has a baseline. */
const BASELINE = 14 * DAY;

/** The measurements that are needed to evaluate a label. */
export interface Need extends TimeRange {
  readonly probe_cc: string;
  /** Empty for all, as are the next two. */
  readonly services: readonly string[];
  readonly asns: readonly number[];
  readonly test_names: readonly string[];
}

/** Why a label cannot be evaluated. `not measured` means that the archive has no more data for it. */
export type Lack = 'not loaded' | 'not measured';

function withBaseline({ from, to }: TimeRange): TimeRange {
  return { from: Math.max(0, startOfDay(from) - BASELINE), to: Math.ceil(to / DAY) * DAY };
}

type Loaded = Record<'n_before' | 'n_during' | 'listed_hours', number>;

/** Detecting a change needs votes on both sides of it. Ruling one out needs data up to the label's last day. */
export async function lackOf(db: Database, need: Need): Promise<Lack | undefined> {
  const count = (params: Need, start: Seconds): Promise<Loaded> =>
    queryOne(db, sql('queries/label_data'), { ...params, start });
  const whole = withBaseline(need);
  const { n_before, n_during, listed_hours } = await count({ ...need, ...whole }, need.from);
  const hasVotes = n_before > 0 && n_during > 0;
  if (listed_hours * HOUR >= whole.to - whole.from) return hasVotes ? undefined : 'not measured';
  if (!hasVotes) return 'not loaded';
  // Imported rows have no listings, and a site may go unmeasured for a day, so any vote of the country will do.
  const from = Math.max(0, need.to - DAY);
  const lastDay = await count({ ...need, services: [], asns: [], from }, from);
  return lastDay.n_during > 0 ? undefined : 'not loaded';
}

/** The commands that load the missing data: one for each run of consecutive days in a country. */
export function commandsFor(needs: readonly Need[]): string[] {
  const date = (time: Seconds): string => toIso(time).slice(0, 10);
  return [...groupBy(needs, ({ probe_cc }) => probe_cc)].flatMap(([probe_cc, own]) => {
    const stretches: { from: Seconds; to: Seconds; tests: (readonly string[])[] }[] = [];
    for (const need of own.toSorted((a, b) => a.from - b.from)) {
      const [{ from, to }, last] = [withBaseline(need), stretches.at(-1)];
      if (last && from <= last.to)
        Object.assign(last, { to: Math.max(to, last.to), tests: [...last.tests, need.test_names] });
      else stretches.push({ from, to, tests: [need.test_names] });
    }
    return stretches.map(({ from, to, tests }) => {
      // The names come from a file and end up in a shell command, so they are validated.
      const isNamed = tests.every((names) => names.length > 0 && names.every((name) => /^\w+$/.test(name)));
      const only = isNamed ? ` --test-name ${setOf(tests.flat()).join()}` : '';
      return `oonipipe run --archive --cc ${probe_cc} --from ${date(from)} --to ${date(to)}${only}`;
    });
  });
}

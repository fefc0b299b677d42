import { sql } from '../platform/assets.js';
import { groupBy, setOf, sumOf } from '../platform/collections.js';
import type { Database } from '../platform/database/database.js';
import { DAY, type Seconds, type TimeRange } from '../platform/time.js';
import { votesSql } from './voted-hours.js';

/** A country, and the targets that it has looked up. */
interface Asker {
  readonly probe_cc: string;
  readonly compared: readonly string[];
}

interface Row {
  readonly target: string;
  readonly country: string;
  /** Of a day or of an hour. */
  readonly start: Seconds;
  readonly content_sum: number;
}

/** Digests of the votes on some targets, by which a country knows whether what it saw of them abroad still holds. */
export class Comparisons {
  private readonly rows = new Map<string, Row[]>();

  constructor(
    private readonly db: Database,
    private readonly range: TimeRange,
    /** From here on the digests are of hours, and before of days. */
    private readonly hourly: Seconds,
  ) {}

  async load(askers: readonly Asker[]): Promise<void> {
    const missing = askers
      .flatMap(({ probe_cc, compared }) => compared.map((target) => ({ target, key: probe_cc + target })))
      .filter(({ key }) => !this.rows.has(key));
    if (missing.length === 0) return;
    const rows = await this.db.query<Row>(sql('detection/compared', { votes: votesSql('of_targets') }), {
      ...this.range,
      hourly: this.hourly,
      targets: setOf(missing.map(({ target }) => target)),
      asked: setOf(missing.map(({ key }) => key)),
    });
    const found = groupBy(rows, ({ target }) => target);
    for (const { key, target } of missing) this.rows.set(key, found.get(target) ?? []);
  }

  /** Of the votes outside a country, on targets that were loaded for it. */
  digestOf({ probe_cc, compared }: Asker, { from, to }: TimeRange): number {
    return sumOf(compared, (target) =>
      sumOf(this.rows.get(probe_cc + target) ?? [], ({ country, start, content_sum }) =>
        country !== probe_cc && start >= from && start < to ? content_sum : 0,
      ),
    );
  }

  digestOfDay(asker: Asker, day: Seconds): number {
    return this.digestOf(asker, { from: day, to: day + DAY });
  }
}

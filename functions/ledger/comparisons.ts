import { serviceOf } from '../../rules/services.js';
import { groupBy, setOf, sumOf } from '../platform/collections.js';
import type { Database } from '../platform/database/database.js';
import type { Seconds, TimeRange } from '../platform/time.js';
import { votesSql } from './voted-hours.js';

interface Row {
  readonly target: string;
  readonly probe_cc: string;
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

  async load(wanted: readonly string[]): Promise<void> {
    const targets = setOf(wanted).filter((target) => !this.rows.has(target));
    if (targets.length === 0) return;
    const params = { ...this.range, hourly: this.hourly, targets, services: setOf(targets.map(serviceOf)) };
    const found = groupBy(await this.db.query<Row>(votesSql('compared'), params), ({ target }) => target);
    for (const target of targets) this.rows.set(target, found.get(target) ?? []);
  }

  /** Of the votes outside a country, on targets that are loaded. */
  digestOf(country: string, targets: readonly string[], { from, to }: TimeRange): number {
    return sumOf(targets, (target) =>
      sumOf(this.rows.get(target) ?? [], ({ probe_cc, start, content_sum }) =>
        probe_cc !== country && start >= from && start < to ? content_sum : 0,
      ),
    );
  }
}

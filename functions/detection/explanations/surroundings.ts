import { TupleParam } from '@clickhouse/client';
import { DETECTION } from '../../../rules/detection.js';
import { serviceOf } from '../../../rules/services.js';
import { comparedOn, type Unit } from '../../ledger/calendar.js';
import { votesSql } from '../../ledger/voted-hours.js';
import { sql } from '../../platform/assets.js';
import { groupBy, setOf } from '../../platform/collections.js';
import type { Database } from '../../platform/database/database.js';
import { type Seconds, startOfHour } from '../../platform/time.js';
import { type Failure, isClear, sessionOf, symptomOf, type Vote } from '../votes/vote.js';
import type { Abroad, Case } from './case.js';
import type { Session } from './network-fault.js';

const { failingSessions, sessionsPerHour } = DETECTION.explanations.network;

interface AbroadRow {
  readonly target: string;
  readonly probe_cc: string;
  readonly hours: readonly [hour: Seconds, software_version: string, ok: number, slow: number, failed: number][];
}

interface SessionRow {
  readonly probe_asn: number;
  readonly observer: number;
  readonly time: Seconds;
  readonly resolver: number;
  readonly findings: readonly [
    target: string,
    vote: Vote['vote'],
    layer: string,
    mechanism: string,
    address: string,
    wasBlocked: number,
  ][];
}

/** Reads what lies around the cases of one country's day, and remembers what it was compared with. */
export class Surroundings {
  private readonly targets = new Map<string, AbroadRow[]>();
  private readonly asked = new Set<string>();

  constructor(
    private readonly db: Database,
    private readonly unit: Unit,
    /** Targets that will probably be asked for. A statement costs nearly as much for one as for all. */
    private readonly likely: () => readonly string[],
  ) {}

  /** The targets that were looked up abroad since the last call. */
  takeCompared(): string[] {
    const targets = setOf(this.asked);
    this.asked.clear();
    return targets;
  }

  async lookAbroad(targets: readonly string[]): Promise<void> {
    for (const target of targets) this.asked.add(target);
    if (targets.every((target) => this.targets.has(target))) return;
    const missing = setOf([...targets, ...this.likely()]).filter((target) => !this.targets.has(target));
    const rows = await this.db.query<AbroadRow>(sql('detection/abroad', { votes: votesSql('of_targets') }), {
      ...comparedOn(this.unit.day),
      probe_cc: this.unit.probe_cc,
      day: this.unit.day,
      most_countries: DETECTION.explanations.abroad.mostCountries,
      targets: missing,
    });
    const found = groupBy(rows, ({ target }) => target);
    for (const target of missing) this.targets.set(target, found.get(target) ?? []);
  }

  /** What `lookAbroad` found of these targets. */
  abroad(targets: readonly string[], failure: Failure): Abroad[] {
    // One that an earlier hour looked up is not there in a run that starts from this one.
    return targets
      .flatMap((target) => (this.asked.has(target) ? (this.targets.get(target) ?? []) : []))
      .flatMap(({ probe_cc, hours }) =>
        hours.map(([hour, software_version, ok, slow, failed]) => ({
          hour,
          probe_cc,
          software_version,
          ...(failure === 'slow' ? { ok, failed: slow } : { ok: ok + slow, failed }),
        })),
      )
      .filter(({ ok, failed }) => ok + failed > 0);
  }

  /** The sessions beside a case, on its networks and, if it is in DNS, its resolvers. */
  async sessions(
    { during, failures, failure, from, until }: Case,
    isKnownBlock: (target: string, probe_asn: number) => boolean,
  ): Promise<Session[]> {
    const named = [...groupBy(failures, sessionOf).values()].slice(-failingSessions);
    const checkpoint = sql('detection/checkpoint', {
      columns: 'probe_asn, target, kind, end_detected_at, is_withdrawn',
      where: 'probe_cc = {probe_cc:String} AND probe_asn IN {asns:Array(UInt32)}',
    });
    const rows = await this.db.query<SessionRow>(votesSql('sessions', { checkpoint }), {
      probe_cc: this.unit.probe_cc,
      day: this.unit.day,
      window: this.unit.day,
      asns: setOf(failures.map(({ probe_asn }) => probe_asn)),
      from,
      to: until,
      named: named.map(([{ observer, time }]) => new TupleParam([observer, startOfHour(time)])),
      each_hour: sessionsPerHour,
    });
    const members = new Set(during.map(({ series }) => series.service));
    const symptoms = new Set(failures.map(({ symptom }) => symptom));
    // A stray timeout must not bring in the sessions of resolvers that work.
    const lookups = failures.filter(({ layer }) => layer === 'dns');
    const isDns = lookups.length >= DETECTION.dates.dnsShare * failures.length;
    const resolvers = new Set(lookups.map(({ resolver_asn }) => resolver_asn));
    const onset = failures[0]?.time ?? from;
    return rows
      .filter((row) => !isDns || resolvers.has(row.resolver))
      .filter((row) => row.time >= onset || named.some(([vote]) => sessionOf(vote) === sessionOf(row)))
      .map((row) => ({
        key: sessionOf(row),
        observer: row.observer,
        findings: row.findings.flatMap(([target, vote, layer, mechanism, address, wasBlocked]) => {
          const service = serviceOf(target);
          const isMember = members.has(service);
          const failed = vote === failure && (failure !== 'blocked' || symptoms.has(symptomOf(layer, mechanism)));
          const counts = failed
            ? isMember || !(wasBlocked || isKnownBlock(target, row.probe_asn))
            : isClear({ vote }, failure);
          return counts ? { service, address, failed, isMember } : [];
        }),
      }));
  }
}

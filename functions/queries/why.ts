// Explains what detection concluded about a site at some time. It only reads what the model stored.
import { mapValues, maxBy, minBy, pick, sumBy } from 'es-toolkit';
import { DETECTION } from '../../rules/detection.js';
import { ALERTING_KINDS, CENSORSHIP_KINDS, kindOfEvent } from '../../rules/event-kinds.js';
import { serviceOf, serviceSql } from '../../rules/services.js';
import { Calendar } from '../ledger/calendar.js';
import { votedHours } from '../ledger/voted-hours.js';
import { sql } from '../platform/assets.js';
import { setOf } from '../platform/collections.js';
import type { Database } from '../platform/database/database.js';
import { DAY, fromIso, HOUR, type Seconds, startOfHour, type TimeRange, toIso } from '../platform/time.js';
import { type Block, listBlocks } from './blocks.js';
import { whySentence } from './claims/why.js';
import { alertsOfEvent, findEvent } from './events.js';
import { countsSchema, type VoteCounts, type VoteTotals, type Weighing, type Why } from './why-reply.js';

export interface Question {
  readonly probe_cc: string;
  /** Hostnames or apps, each of which stands for its whole service. */
  readonly sites: readonly string[];
  /** It stands for its hour, and a midnight for its day. */
  readonly at: Seconds;
}

type VoteRow = VoteCounts &
  Record<'probes' | 'sessions', string[]> &
  Record<'first_failed' | 'last_failed' | 'last_voted', Seconds>;

const gravityOf = ({ kind }: { readonly kind: string }): number =>
  Number(ALERTING_KINDS.includes(kind)) + Number(CENSORSHIP_KINDS.includes(kind)) + Number(kind !== 'chance');

/** Observers are counted here, so that their ids are never returned. */
function totalsOf(rows: readonly VoteRow[]): VoteTotals {
  const times = (name: 'first_failed' | 'last_failed' | 'last_voted'): string[] =>
    setOf(rows.flatMap((row) => row[name] || [])).map(toIso);
  return {
    ...mapValues(countsSchema.shape, (_, name) => sumBy(rows, (row) => row[name])),
    n_probes: new Set(rows.flatMap(({ probes }) => probes)).size,
    n_sessions: new Set(rows.flatMap(({ sessions }) => sessions)).size,
    first_failed_at: times('first_failed')[0] ?? null,
    last_failed_at: times('last_failed').at(-1) ?? null,
    last_voted_at: times('last_voted').at(-1) ?? null,
  };
}

async function isStale(db: Database, probe_cc: string, range: TimeRange): Promise<boolean> {
  const [hours, calendar] = await Promise.all([votedHours(db, range), Calendar.read(db, range, [probe_cc])]);
  return [...hours, ...calendar.unitsOf(probe_cc)].some(({ state }) => state !== 'done');
}

async function announcementOf(db: Database, block: Block | undefined): Promise<string | null> {
  const event = block && (await findEvent(db, block.event_id));
  const alerts = event ? await alertsOfEvent(db, event) : [];
  return alerts.find(({ entry }) => entry === 'announced')?.logged_at ?? null;
}

/**
 * The gravest of some blocks, with the dates of its services in its event. Their block on another network may have begun
 * sooner, or have begun later and been declared sooner.
 */
async function gravestOf(
  db: Database,
  blocks: readonly Block[],
  services: readonly string[],
  until: Seconds,
): Promise<Block | undefined> {
  const declaredAt = ({ detected_at }: Block): Seconds => fromIso(detected_at);
  const earliestFirst = blocks.toSorted((a, b) => declaredAt(a) - declaredAt(b));
  const block = maxBy(earliestFirst, (each) => 2 * gravityOf(each) + Number(declaredAt(each) <= until));
  if (!block) return undefined;
  const inEvent = await listBlocks(db, { event_ids: [block.event_id], targets: services });
  const peers = inEvent.filter(({ kind, mark }) => kind === block.kind && mark === block.mark);
  const { detected_at } = minBy(peers, declaredAt) ?? block;
  const { started_at } = minBy(peers, (each) => fromIso(each.started_at)) ?? block;
  return { ...block, started_at, detected_at };
}

export async function readWhy(db: Database, { probe_cc, sites, at }: Question): Promise<Why> {
  const services = setOf(sites.map(serviceOf));
  const asked = { from: startOfHour(at), to: startOfHour(at) + (at % DAY === 0 ? DAY : HOUR) };
  const weighingsIn = (range: TimeRange): Promise<Weighing[]> =>
    db.query(sql('queries/why_weighings', { service: serviceSql() }), { probe_cc, services, ...range });
  const lastDay = { from: Math.max(0, asked.to - DAY), to: asked.to };
  const [blocks, latest, is_stale] = await Promise.all([
    listBlocks(db, { countries: [probe_cc], targets: services, ...asked }),
    weighingsIn(lastDay),
    isStale(db, probe_cc, lastDay),
  ]);
  const block = await gravestOf(db, blocks, services, asked.to);
  // What is not provisional was decided once, in the hour in which it was declared.
  const decided = block && fromIso(block.detected_at) <= asked.to && !kindOfEvent(block.kind).isProvisional && block;
  const declared = decided && fromIso(decided.detected_at);
  const weighings = (declared ? await weighingsIn({ from: declared - HOUR, to: declared }) : latest).toSorted(
    (a, b) => gravityOf(b) - gravityOf(a),
  );
  const [onset] = setOf([...weighings.slice(0, 1).map(({ onset }) => onset), ...(decided ? [decided.started_at] : [])]);
  const from = onset ? startOfHour(fromIso(onset)) : lastDay.from;
  const since = Math.max(0, from - DETECTION.baseline.memory * DAY);
  const rows = await db.query<VoteRow>(sql('queries/why_votes'), { probe_cc, services, since, from, to: asked.to });
  const found = {
    probe_cc,
    site: services.join(', '),
    from: toIso(from),
    to: toIso(asked.to),
    is_stale,
    totals: totalsOf(rows),
    votes: rows
      .filter(({ n_failed, n_ok, n_down, n_unknown }) => n_failed + n_ok + n_down + n_unknown > 0)
      .map(({ probes, sessions, first_failed, last_failed, last_voted, ...counts }) => counts),
    weighings,
    block: block ? pick(block, ['event_id', 'kind', 'started_at', 'detected_at', 'ended_at', 'mark', 'is_new']) : null,
    announced_at: await announcementOf(db, block),
  };
  return { ...found, sentence: whySentence(found) };
}

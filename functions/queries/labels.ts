// The reviewers' marks as labels, in the format in which OONI's team exports its event labels.
import { ACCUSING_KINDS } from '../../rules/event-kinds.js';
import { APP_SERVICES } from '../../rules/services.js';
import { siteOf } from '../../rules/targets.js';
import { sql } from '../platform/assets.js';
import { setOf } from '../platform/collections.js';
import type { Database } from '../platform/database/database.js';
import { digestOf } from '../platform/digest.js';
import { fromIso, type Seconds, toIso } from '../platform/time.js';

export const EVENT_CLASSES = ['true_event', 'false_positive_event', 'disputed'] as const;
export const LABEL_KINDS = ['blocking', 'standing', 'shutdown'] as const;

/** The tests of apps, each of which is also the name of a site. */
export const APP_TESTS: readonly string[] = Object.values(APP_SERVICES).flatMap(({ apps }) => apps);

/** What scoring needs of a label. An empty list stands for all. */
export interface EventLabel {
  readonly event_id: string;
  readonly title: string;
  readonly event_class: (typeof EVENT_CLASSES)[number];
  /** Our own addition to the format, whose events are all blocks with an onset. */
  readonly event_kind: (typeof LABEL_KINDS)[number];
  readonly probe_cc: string;
  readonly asn_scope: readonly number[];
  readonly target_set: readonly string[];
  readonly test_names: readonly string[];
  readonly onset_earliest: Seconds;
  readonly onset_latest: Seconds;
  readonly resolution_latest?: Seconds | null | undefined;
}

interface MarkRow {
  readonly marked_id: string;
  readonly subject: string;
  readonly marked_at: string;
  readonly mark: string;
  readonly note: string;
  readonly author: string;
  readonly kind: string;
  readonly probe_cc: string;
  readonly names: readonly string[];
  readonly asns: readonly number[];
  readonly started_at: string;
  readonly ended_at: string | null;
  readonly mechanisms: readonly string[];
}

interface Marked {
  readonly row: MarkRow;
  /** The mark that replaced it, or took it back. */
  readonly next: MarkRow | undefined;
}

const idOf = ({ marked_id, marked_at }: MarkRow): string => `${marked_id}-${digestOf(marked_at).slice(0, 8)}`;

/** Confirming an outage means that no alert is due. Marking one false does not say what it really was. */
function classOf({ mark, kind }: MarkRow): EventLabel['event_class'] {
  if (!ACCUSING_KINDS.includes(kind)) return mark === 'confirmed' ? 'false_positive_event' : 'disputed';
  return mark === 'confirmed' ? 'true_event' : mark === 'false' ? 'false_positive_event' : 'disputed';
}

function labelOf(row: MarkRow): EventLabel {
  const { kind, probe_cc, names, asns, started_at, ended_at } = row;
  return {
    event_id: idOf(row),
    title: `${names.join(', ') || 'Shutdown'} in ${probe_cc}`,
    event_class: classOf(row),
    event_kind: LABEL_KINDS.find((each) => each === kind) ?? 'blocking',
    probe_cc,
    asn_scope: asns,
    target_set: names,
    test_names: setOf(names.map(siteOf).map((site) => (APP_TESTS.includes(site) ? site : 'web_connectivity'))),
    onset_earliest: fromIso(started_at),
    onset_latest: fromIso(started_at),
    resolution_latest: ended_at === null ? null : fromIso(ended_at),
  };
}

async function readMarks(db: Database): Promise<Marked[]> {
  const rows = await db.query<MarkRow>(sql('queries/mark_labels'));
  const later = new Map<string, MarkRow>();
  const marks = rows.toReversed().map((row) => {
    const next = later.get(row.subject);
    later.set(row.subject, row);
    return { row, next };
  });
  return marks.filter(({ row }) => row.mark !== '').toReversed();
}

/** The latest mark of each event and block, as a label. It describes what was marked, whatever detection finds now. */
export async function readMarkLabels(db: Database): Promise<EventLabel[]> {
  return (await readMarks(db)).flatMap(({ row, next }) => (next ? [] : labelOf(row)));
}

/** OONI writes these times in UTC without a zone. */
const bare = (time?: Seconds | null): string | null => (time == null ? null : toIso(time).slice(0, -1));

function entryOf({ row, next }: Marked): object {
  const label = labelOf(row);
  const [onset, resolution] = [bare(label.onset_earliest), bare(label.resolution_latest)];
  return {
    ...{ ...label, incident_id: null, slug: null },
    asn_scope_kind: label.asn_scope.length > 0 ? 'listed' : 'unknown',
    target_set_kind: label.target_set.length > 0 ? 'enumerated' : 'unknown',
    ...{ onset_earliest: onset, onset_latest: onset, resolution_earliest: resolution, resolution_latest: resolution },
    ...{ mechanisms: row.mechanisms, mechanism_taxonomy: 'v1', scoreable: 'yes' },
    confidence: label.event_class === 'disputed' ? 'uncertain' : 'probable',
    ...{ source: 'internal_analysis', source_urls: [], corroborators: [] },
    ...{ adjudicator: row.author, adjudicated_at: row.marked_at, rationale: row.note, added_at: row.marked_at },
    superseded_by: next ? idOf(next) : null,
    supersede_reason: next ? (next.mark === '' ? 'taken back' : 're-adjudicated') : null,
    ...{ import_source: 'oonipipe', needs_review: [] },
  };
}

/** Every mark, with those that were replaced. It names the authors, and holds no private note. */
export async function exportLabels(db: Database, now: Seconds): Promise<object> {
  const marks = await readMarks(db);
  return {
    export_version: '1',
    grain: 'event',
    exported_at: toIso(now),
    adjudicator: setOf(marks.flatMap(({ row }) => row.author || [])).join(', '),
    note: "Reviewers' marks on the events that oonipipe found. They are not sampled or blinded, and hold nothing that it missed.",
    events: marks.map(entryOf),
  };
}

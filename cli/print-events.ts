import type { Database } from '../functions/platform/database/database.js';
import { type Block, listBlocks } from '../functions/queries/blocks.js';
import { alertsOfEvent, type Event } from '../functions/queries/events.js';
import { describeEvent, describeEvidence, outsideLinksOf, titleOf } from '../functions/queries/claims/event.js';
import { causesOfBlock } from '../functions/queries/claims/cause.js';
import { describeMarks } from '../functions/queries/claims/changes.js';
import { namesOf } from '../functions/queries/claims/subject.js';
import { readableTime, sentences, shortList, siteName } from '../functions/queries/claims/format.js';
import { oneWithContext } from '../functions/queries/events-context.js';
import { kindOfEvent } from '../rules/event-kinds.js';
import { type HistoryEntry, readHistory } from '../functions/queries/marks.js';
import { printTable } from './table.js';
import { note, print, printJson } from './terminal.js';

const hourOf = (time: string | null): string => (time ? readableTime(time).slice(0, -4) : '');

export function printEvents(events: readonly Event[]): void {
  if (events.length === 0) return note('No events.');
  printTable(
    ['Event', 'Kind', 'What', 'Networks', 'Layers', 'Started (UTC)', 'Ended', 'Confidence'],
    events.map((event) => [
      event.event_id,
      kindOfEvent(event.kind).label,
      shortList(namesOf(event).map(siteName), 1),
      event.asns.length === 1 ? `AS${event.asns[0]}` : event.asns.length,
      event.layers.join(' '),
      hourOf(event.started_at),
      event.status === 'ended'
        ? hourOf(event.ended_at)
        : event.is_unmeasured
          ? `last seen ${hourOf(event.last_blocked_at)}`
          : event.status,
      event.mark ? `marked ${event.mark}` : event.confidence,
    ]),
  );
}

export function printEventsAsJson(events: readonly Event[]): void {
  printJson(
    events.map((event) => ({
      ...event,
      ...{ title: titleOf(event), sentence: describeEvent(event), evidence: describeEvidence(event) },
    })),
  );
}

function endOf({ status, ended_at, last_blocked_at, interval_starts: { length } }: Block): string {
  const end = { ended: hourOf(ended_at), ongoing: 'ongoing', unmeasured: `last seen ${hourOf(last_blocked_at)}` }[
    status
  ];
  return length > 1 ? `${end} (${length} intervals)` : end;
}

export function printBlocks(blocks: readonly Block[]): void {
  if (blocks.length === 0) return note('No blocks.');
  printTable(
    ['Block', 'Where', 'What', 'Kind', 'Mechanism and cause', 'Started (UTC)', 'Ended', 'Failed so', 'Observers'],
    blocks.map((block) => [
      block.block_id,
      `${block.probe_cc} AS${block.probe_asn}`,
      block.input || block.target,
      `${kindOfEvent(block.kind).label}${block.mark && `, marked ${block.mark}`}`,
      [block.mechanism, ...causesOfBlock(block)].join('; '),
      `${block.has_onset ? '' : 'by '}${hourOf(block.started_at)}`,
      endOf(block),
      `${block.n_own} of ${block.n_measurements}`,
      block.n_own_observers,
    ]),
  );
}

function lineOf({ marked_at, author, mark, block, note, private_note }: HistoryEntry): string {
  const word = `${readableTime(marked_at)} ${author || 'an operator'}: ${block && `${block} `}${mark || 'taken back'}`;
  return [word, note, private_note && `Private: ${private_note}`].filter(Boolean).join('. ');
}

/** One event in full: what happened, how sure, its witnesses, its alerts and its blocks. */
export async function printEvent(db: Database, found: Event): Promise<void> {
  const event = await oneWithContext(db, found);
  const paragraph = sentences(describeMarks(event), describeEvent(event));
  for (const line of [titleOf(event), '', paragraph, describeEvidence(event), '']) print(line);
  const alerts = await alertsOfEvent(db, event);
  const fields = {
    Event: [`${event.event_id} (${event.kind}, ${event.status})`],
    Declared: [readableTime(event.detected_at)],
    Targets: [event.targets.join(', ')],
    Networks: [event.asns.map((asn) => `AS${asn}`).join(', ')],
    Mechanisms: [event.mechanisms.join(', ')],
    Categories: [event.categories.join(', ')],
    Marked: [[event.mark || 'not reviewed', event.mark_note].filter(Boolean).join(': ')],
    History: (await readHistory(db, event)).map(lineOf),
    Related: event.related.map(({ event_id, relation }) => `${event_id} (${relation})`),
    Compare: outsideLinksOf(event).map(({ url }) => url),
    Before: event.witnesses_before,
    During: event.witnesses_during,
    After: event.witnesses_after,
    Alerts: alerts.map(
      ({ logged_at, entry, destinations }) => `${readableTime(logged_at)} ${entry} ${destinations.join(', ')}`,
    ),
  };
  for (const [label, lines] of Object.entries(fields)) {
    for (const [index, line] of lines.filter(Boolean).entries())
      print(`${(index === 0 ? label : '').padEnd(12)}${line}`);
  }
  const blocks = await listBlocks(db, { event_ids: [event.event_id] });
  if (blocks.length > 0) printBlocks(blocks);
}

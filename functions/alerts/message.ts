import { describeReview } from '../../rules/marks.js';
import type { Config } from '../platform/config-schema.js';
import type { UndeliveredAlert } from '../queries/events-alerts.js';
import type { EventFacts } from '../queries/events-identity.js';
import type { Marks } from '../queries/events-parts.js';
import { type Claimed, describeEvent, describeEvidence, outsideLinksOf, titleOf } from '../queries/claims/event.js';
import { shortList } from '../queries/claims/format.js';
import { explorerUrl } from '../queries/links.js';

/** The content of an alert, in plain text. Each service escapes it in its own way. */
export interface Message {
  readonly alert_id: string;
  readonly entry: string;
  readonly title: string;
  readonly lines: readonly string[];
  readonly links: readonly { readonly label: string; readonly url: string }[];
  readonly event?: EventFacts;
}

const PREFIXES: Partial<Record<string, string>> = {
  revised: 'Update: ',
  ended: 'Ended: ',
  retracted: 'Retracted: ',
  corrected: 'Correction: ',
};

function linksOf(event: EventFacts, event_id: string, dashboard_url?: string): Message['links'] {
  const dashboard = dashboard_url?.replace(/\/+$/, '');
  const witnesses = {
    'Measurement before': event.witnesses_before,
    'Measurement during': event.witnesses_during,
    'Measurement after': event.witnesses_after,
  };
  return [
    ...(dashboard ? [{ label: 'Event and evidence', url: `${dashboard}/events/${encodeURIComponent(event_id)}` }] : []),
    ...Object.entries(witnesses).flatMap(([label, [uid]]) => {
      const url = uid && (dashboard ? `${dashboard}/measurements/${encodeURIComponent(uid)}` : explorerUrl(uid));
      return url ? { label, url } : [];
    }),
    ...outsideLinksOf(event),
  ];
}

export function messageFor(
  { alert_id, entry, event_id, event: json, detail }: UndeliveredAlert,
  config: Config,
): Message {
  // Late data can give an event another id, but a subscriber knows it by the one that was announced.
  const event: Claimed & Partial<Marks> = { ...(JSON.parse(json) as Claimed), event_id };
  const isFalse = event.mark === 'false';
  const facts = [
    `Event ${event_id}`,
    `country ${event.probe_cc}`,
    event.layers.length > 0 && `layers ${event.layers.join(', ')}`,
    event.categories.length > 0 && `categories ${event.categories.join(', ')}`,
    event.asns.length > 4 &&
      shortList(
        event.asns.map((asn) => `AS${asn}`),
        10,
      ),
    event.targets.some((target) => !event.subjects.slice(0, 3).includes(target)) && shortList(event.targets, 10),
  ];
  return {
    alert_id,
    entry,
    event,
    title: `${isFalse ? 'Correction, false report: ' : (PREFIXES[entry] ?? '')}${titleOf(event)}`,
    lines: [
      detail,
      `${isFalse ? 'The report was: ' : ''}${describeEvent(event)}`,
      entry === 'retracted' || isFalse ? '' : describeEvidence(event),
      entry === 'retracted' ? '' : describeReview({ mark: '', mark_note: '', ...event }),
      facts.filter(Boolean).join(' · '),
    ].filter(Boolean),
    links: linksOf(event, event_id, config.alerts.dashboard_url),
  };
}

import type { JSX } from 'preact';
import { feedOfPage, filterOfPage } from '../../functions/queries/links.js';
import { CENSORSHIP_KINDS, isGoingOn } from '../../rules/event-kinds.js';
import { markWords } from '../../rules/marks.js';
import type { Verdict } from '../../rules/verdicts.js';
import { type Event, type Evidence, get, href, linkTo, parameter, type Query } from '../api.js';
import { categoryName, KIND_WORDS, readableTime, VERDICT_WORDS } from '../words.js';
import { Empty, type Parent, Section } from './layout.js';
import { Loaded } from './loaded.js';
import { Table } from './table.js';

export function VerdictTag({ verdict }: { readonly verdict: Verdict }): JSX.Element {
  return <span class={`tag ${verdict}`}>{VERDICT_WORDS[verdict]}</span>;
}

export function EventTags({ event }: { readonly event: Event }): JSX.Element {
  const isAlarming = CENSORSHIP_KINDS.includes(event.kind) && isGoingOn(event);
  return (
    <>
      <span class={`tag ${isAlarming ? 'blocked' : 'insufficient'}`}>
        {KIND_WORDS[event.kind] ?? event.kind} · {event.is_unmeasured ? 'not measured lately' : event.status}
      </span>{' '}
      <span class={`tag ${event.mark ? 'down' : 'unreviewed'}`}>{markWords(event.mark)}</span>
    </>
  );
}

export function EventList({ events }: { readonly events: readonly Event[] }): JSX.Element {
  return (
    <ol class="events">
      {events.map((event) => (
        <li class={CENSORSHIP_KINDS.includes(event.kind) ? undefined : 'explained'}>
          <div class="when">
            <time dateTime={event.started_at}>{readableTime(event.started_at)}</time>
            <EventTags event={event} />
          </div>
          <div>
            <a class="headline" href={linkTo('events', event.event_id)}>
              {event.title}
            </a>
            <p>{event.sentence}</p>
            <p class="note">{[`Confidence ${event.confidence}`, ...event.categories.map(categoryName)].join(' · ')}</p>
          </div>
        </li>
      ))}
    </ol>
  );
}

/** The latest events of the page's subject, under its filters and, if it has any, within its dates. */
export function RecentEvents(): JSX.Element {
  const filter = filterOfPage(new URL(location.href));
  const hasDates = Boolean(parameter('since') ?? parameter('until'));
  return (
    <Section title={hasDates ? 'Events in these days' : 'Latest events'}>
      <Loaded load={() => get('events', { ...filter, narrow: true, limit: 8 })}>
        {({ results, metadata }) => (
          <>
            {results.length > 0 ? (
              <EventList events={results} />
            ) : (
              <NoEvents filter={filter}>None has been recorded.</NoEvents>
            )}
            <p class="downloads">
              {results.length > 0 && (
                <a href={href('/', filter)}>{metadata.next_url ? 'All of them' : 'Filter them'}</a>
              )}
              <a href={feedOfPage(new URL(location.href))}>Atom feed</a>
            </p>
          </>
        )}
      </Loaded>
    </Section>
  );
}

/** Says that no event matches the filter, and links to the matches on other days if there are any. */
export function NoEvents({ filter, children }: Parent & { readonly filter: Query }): JSX.Element {
  const anyTime = { ...filter, since: undefined, until: undefined };
  return (
    <Loaded load={() => get('events', { ...anyTime, limit: 1 })}>
      {({ results }) => (
        <Empty>
          {results.length > 0 ? (
            <>
              No event matches in these days. <a href={href('/', anyTime)}>Show those of other days</a>
            </>
          ) : (
            children
          )}
        </Empty>
      )}
    </Loaded>
  );
}

interface AlertTableProps {
  readonly alerts: Evidence['alerts'];
  readonly empty: string;
}

export function AlertTable({ alerts, empty }: AlertTableProps): JSX.Element {
  const rows = alerts.map(({ logged_at, entry, event_id, destinations, detail }) => [
    readableTime(logged_at),
    `${entry}${detail && `: ${detail}`}`,
    event_id && <a href={linkTo('events', event_id)}>{event_id}</a>,
    destinations.join(', '),
  ]);
  return <Table label="Alerts" head={['Time', 'What', 'Event', 'Destination']} rows={rows} empty={empty} />;
}

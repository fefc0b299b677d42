import type { JSX } from 'preact';
import { kindOfEvent } from '../../rules/event-kinds.js';
import { type Event, type Evidence, get, linkTo, parameter } from '../api.js';
import { type Block, loadBlocks } from '../blocks.js';
import { Heatmap } from '../charts/heatmap.js';
import type { Change } from '../../functions/api/charts/time-axis.js';
import { Timeline } from '../charts/timeline.js';
import type { DetailProps } from '../page.js';
import { FAILED, Share } from '../parts/counts.js';
import { EventBlocks } from '../parts/event-blocks.js';
import { AlertTable, EventTags, VerdictTag } from '../parts/events.js';
import { Select } from '../parts/forms.js';
import { Facts, Heading, Section } from '../parts/layout.js';
import { Loaded } from '../parts/loaded.js';
import { Ranged } from '../parts/ranged.js';
import { ReviewPanel } from '../parts/review.js';
import { Table } from '../parts/table.js';
import { WhyPanel } from '../parts/why.js';
import { DAY, latestSpan, type Span, wholeDays } from '../period.js';
import { categoryName, countryName, mechanismName, readableTime, shortList, siteName } from '../words.js';

const PHASES = { before: 'Before', during: 'During', after: 'After' };
/** How many unaffected networks to chart for comparison. */
const OTHER_NETWORKS = 3;
const MAX_NETWORKS = 100;

interface EventView {
  readonly event: Event;
  readonly blocks: readonly Block[];
  readonly evidence: Evidence;
}

/**
 * The charts' default range: the event with a margin on each side. An ongoing event is cut to four weeks, so that its
 * onset is visible.
 */
async function spanOf({ started_at, ended_at, probe_cc }: Event): Promise<Span> {
  const start = Date.parse(started_at);
  const newest = (await latestSpan({ probe_cc }))?.to ?? start + DAY;
  const end = ended_at ? Date.parse(ended_at) : Math.min(newest, start + 28 * DAY);
  const margin = Math.max(2 * DAY, (end - start) / 4);
  return wholeDays({ from: start - margin, to: Math.max(end, start + 1, Math.min(newest, end + margin)) });
}

function changesOf({ kind, started_at, ended_at }: Event): Change[] {
  const onset = { label: kind === 'standing' ? 'First seen' : 'Onset', time: Date.parse(started_at) };
  return ended_at ? [onset, { label: 'End', time: Date.parse(ended_at) }] : [onset];
}

/** For a probe defect or a resolver fault, compares the faulty release or resolver with the others. */
function Suspects({ event: { event_id, probe_cc, kind }, evidence: { suspects } }: EventView): JSX.Element | null {
  const [first] = suspects;
  if (!first) return null;
  const [noun, column] = kind === 'probe_defect' ? ['Release', 'software_version'] : ['Resolver', 'resolver_asn'];
  const nameOf = (name: string): string => (kind === 'probe_defect' ? name || 'unknown' : `AS${name}`);
  const rows = suspects.map(({ name, n_blocked, n_measurements }) => {
    const of = name === '' ? undefined : { event_id, probe_cc, phase: 'during', [column]: name };
    return [
      nameOf(name),
      <Share part={{ n: n_blocked, of: of && { ...of, ...FAILED } }} whole={{ n: n_measurements, of }} />,
    ];
  });
  return (
    <Section title={`${noun} ${nameOf(first.name)} had the most failures`}>
      <Table
        label={`By ${noun.toLowerCase()}`}
        head={[noun, 'Failed, of its measurements during the event']}
        rows={rows}
      />
    </Section>
  );
}

/**
 * The caption of the chart of other countries. That comparison is evidence only for blocks and shutdowns, so other
 * kinds state their cause.
 */
function captionOf({ kind }: Event): string {
  if (kind === 'shutdown') return 'A fault at OONI would silence all countries at once.';
  const { cause } = kindOfEvent(kind);
  return cause ? `${cause}.` : 'A block shows in one country. A fault at the site, or at OONI, shows in all.';
}

const RELATIONS: Readonly<Record<string, string>> = {
  abroad: 'The same days in another country',
  older: 'An older block beneath it',
  newer: 'A later method on top of it',
};

function Related({ event: { related } }: EventView): JSX.Element | null {
  if (related.length === 0) return null;
  const rows = related.map(({ event_id, relation, probe_cc, sites, started_at, mechanisms }) => [
    <a href={linkTo('events', event_id)}>{`${shortList(sites.map(siteName))} in ${countryName(probe_cc)}`}</a>,
    RELATIONS[relation],
    readableTime(started_at),
    shortList(mechanisms.map(mechanismName)),
  ]);
  return (
    <Section title="Related events">
      <Table label="Related events" head={['Event', 'Relation', 'From', 'How']} rows={rows} initialRows={10} />
    </Section>
  );
}

function Charts({ event }: EventView): JSX.Element {
  const { event_id, probe_cc, sites, targets, asns, title } = event;
  const target = parameter('target');
  const subject = { event_id, target };
  const fields = targets.length > 1 && (
    <Select
      label="Target"
      name="target"
      options={[['', `All ${targets.length}`], ...targets.map((name) => [name, name] as const)]}
    />
  );
  const Abroad = targets.length > 0 ? Heatmap : Timeline;
  return (
    <Section title="Over time, by network">
      <Ranged fallback={() => spanOf(event)} fields={fields}>
        {(span) => (
          <>
            <Timeline
              {...{ span, changes: changesOf(event), by: 'probe_asn', filter: { ...subject, probe_cc } }}
              title={`${title}: ${target ?? 'measurements'} by network`}
              top={Math.min(MAX_NETWORKS, asns.length + OTHER_NETWORKS)}
            />
            <Section
              title={targets.length > 0 ? 'The same sites in other countries' : 'Other countries at the time'}
              note={captionOf(event)}
            >
              <Abroad
                {...{ span, changes: changesOf(event), by: 'probe_cc', filter: subject }}
                title={`${target ?? (shortList(sites.map(siteName)) || 'All measurements')} by country`}
                top={targets.length > 0 ? 15 : 6}
              />
            </Section>
          </>
        )}
      </Ranged>
    </Section>
  );
}

/** Example measurements for a retracted event, which has no blocks. */
function Witnesses({ witnesses }: Evidence): JSX.Element {
  const rows = witnesses.map(
    ({ phase, measurement_uid, measurement_start_time, target, probe_asn, verdict, mechanism }) => [
      <a href={linkTo('measurements', measurement_uid)}>{readableTime(measurement_start_time)}</a>,
      PHASES[phase],
      <VerdictTag verdict={verdict} />,
      target,
      `AS${probe_asn}`,
      mechanismName(mechanism),
    ],
  );
  const head = ['Measurement', 'When', 'Verdict', 'Target', 'Network', 'How'];
  return (
    <Section title="Example measurements">
      <Table label="Example measurements" head={head} rows={rows} empty="There are none." />
    </Section>
  );
}

/** Explains the detector's decision in the hour in which the event was declared, for one of its first sites. */
function Decision({ event: { event_id, probe_cc, detected_at }, blocks }: EventView): JSX.Element | null {
  const first = blocks.find((block) => block.detected_at === detected_at && block.site !== '');
  if (!first) return null;
  const until = Date.parse(detected_at);
  return <WhyPanel title="Why detection decided so" site={first.site} {...{ probe_cc, until, event_id }} />;
}

function EventContent(view: EventView): JSX.Element {
  const { event, blocks, evidence } = view;
  return (
    <>
      <Heading
        title={event.title}
        kicker={
          <>
            <a href={linkTo('countries', event.probe_cc)}>{event.country}</a> <EventTags event={event} />
          </>
        }
      >
        {event.correction && <p class="error">{event.correction}</p>}
        <p class="lede">{event.sentence}</p>
        <p class="evidence">
          {event.evidence} {!event.correction && event.mark_note && `A reviewer noted: ${event.mark_note}`}
        </p>
        {event.links.length > 0 && (
          <p class="downloads">
            {event.links.map(({ label, url }) => (
              <a href={url} rel="noreferrer">
                {label}
              </a>
            ))}
          </p>
        )}
      </Heading>
      <Facts
        items={{
          [event.kind === 'standing' ? 'First seen' : 'Onset']: readableTime(event.started_at),
          Detected: readableTime(event.detected_at),
          Ended: event.ended_at && readableTime(event.ended_at),
          'Last measured': !event.ended_at && event.kind !== 'shutdown' ? readableTime(event.last_measured_at) : '',
          'Failed at': event.layers.join(', ').toUpperCase(),
          Categories: event.categories.map(categoryName).join(', '),
          Event: event.event_id,
        }}
      />
      <Suspects {...view} />
      {blocks.length > 0 ? (
        <EventBlocks event={event} blocks={blocks} networks={evidence.networks}>
          <Charts {...view} />
        </EventBlocks>
      ) : (
        <>
          <Charts {...view} />
          <Witnesses {...evidence} />
        </>
      )}
      <Decision {...view} />
      <Related {...view} />
      <ReviewPanel event_id={event.event_id} />
      <Section title="Alerts">
        <AlertTable
          alerts={evidence.alerts}
          empty="Nobody was alerted. Alerts are sent only for blocks and shutdowns, and only within 72 hours of the change."
        />
      </Section>
    </>
  );
}

export default function EventPage({ name: event_id }: DetailProps): JSX.Element {
  async function load(): Promise<EventView> {
    const [event, evidence, blocks] = await Promise.all([
      get('events/{event_id}', { event_id }),
      get('events/{event_id}/evidence', { event_id }),
      loadBlocks({ event_id }),
    ]);
    // An event's totals leave out the blocks that were marked false, unless the whole event was.
    return { event, evidence, blocks: blocks.filter(({ mark }) => mark !== 'false' || event.mark === 'false') };
  }
  return (
    <Loaded isPage load={load}>
      {(view) => <EventContent {...view} />}
    </Loaded>
  );
}

import type { JSX } from 'preact';
import { type Event, type Evidence, get, linkTo, parameter } from '../api.js';
import { Heatmap } from '../charts/heatmap.js';
import type { Change } from '../charts/time-axis.js';
import { Timeline } from '../charts/timeline.js';
import { AlertTable, EventTags, VerdictTag } from '../parts/events.js';
import { Filters, Select } from '../parts/forms.js';
import { Facts, Heading, Section } from '../parts/layout.js';
import { Loaded } from '../parts/loaded.js';
import { Table } from '../parts/table.js';
import { chosenSpan, DAY, latestSpan, type Span } from '../period.js';
import { categoryName, number, readableTime } from '../words.js';

const PHASES = { before: 'Before', during: 'During', after: 'After' };
const SITES_SHOWN = 12;

/** The event with some time on each side. Of a long one that goes on, the first weeks, where the onset can be seen. */
async function spanOf({ started_at, ended_at, probe_cc }: Event): Promise<Span> {
  const start = Date.parse(started_at);
  const newest = (await latestSpan({ probe_cc }))?.to ?? start + DAY;
  const end = ended_at ? Date.parse(ended_at) : Math.min(newest, start + 28 * DAY);
  const margin = Math.max(2 * DAY, (end - start) / 4);
  return chosenSpan({ from: start - margin, to: Math.max(end, start + 1, Math.min(newest, end + margin)) });
}

function changesOf({ kind, started_at, ended_at }: Event): Change[] {
  const onset = { label: kind === 'standing' ? 'First seen' : 'Onset', time: Date.parse(started_at) };
  return ended_at ? [onset, { label: 'End', time: Date.parse(ended_at) }] : [onset];
}

function EvidenceSections({ witnesses, alerts }: Evidence): JSX.Element {
  const rows = witnesses.map(
    ({ phase, measurement_uid, measurement_start_time, target, probe_asn, verdict, mechanism }) => [
      PHASES[phase],
      <a href={linkTo('measurements', measurement_uid)}>{readableTime(measurement_start_time)}</a>,
      target,
      `AS${probe_asn}`,
      <VerdictTag verdict={verdict} />,
      mechanism,
    ],
  );
  return (
    <>
      <Section
        title="Witness measurements"
        note="The last that worked and the first that did not. Each shows its endpoints beside the control."
      >
        <Table
          label="Witness measurements"
          head={['When', 'Measurement', 'Target', 'Network', 'Verdict', 'Mechanism']}
          rows={rows}
          empty="There are none. A shutdown is seen in measurements that did not come."
        />
      </Section>
      <Section title="Alerts">
        <AlertTable
          alerts={alerts}
          empty="Nobody was alerted. Only blocks and shutdowns page, and only within 72 hours of the change."
        />
      </Section>
    </>
  );
}

function SiteLinks({ sites }: Pick<Event, 'sites'>): JSX.Element {
  return (
    <>
      {sites.slice(0, SITES_SHOWN).map((site, index) => (
        <>
          {index > 0 && ', '}
          <a href={linkTo('sites', site)}>{site}</a>
        </>
      ))}
      {sites.length > SITES_SHOWN && ` and ${sites.length - SITES_SHOWN} more`}
    </>
  );
}

function EventView({ event, span }: { readonly event: Event; readonly span: Span }): JSX.Element {
  const { event_id, probe_cc, country, sites, targets, asns } = event;
  const target = parameter('target');
  const subject = target ? { target } : { event_id };
  const chart = { span, changes: changesOf(event) };
  const networks = asns.length <= 8 ? asns.map((asn) => `AS${asn}`).join(', ') : number(asns.length);
  return (
    <>
      <Heading
        title={event.title}
        kicker={
          <>
            <a href={linkTo('countries', probe_cc)}>{country}</a> <EventTags event={event} />
          </>
        }
      >
        <p class="lede">{event.sentence}</p>
        <p>
          {event.evidence} {event.mark_note && `An operator noted: ${event.mark_note}`}
        </p>
      </Heading>
      <Facts
        items={{
          [event.kind === 'standing' ? 'First seen' : 'Onset']: readableTime(event.started_at),
          Declared: readableTime(event.detected_at),
          Ended: event.ended_at && readableTime(event.ended_at),
          Networks: networks,
          Layers: event.layers.join(', ').toUpperCase(),
          Categories: event.categories.map(categoryName).join(', '),
          Sites: sites.length > 0 ? <SiteLinks sites={sites} /> : '',
        }}
      />
      <Section title="By network and layer">
        <Filters span={span}>
          {targets.length > 1 && (
            <Select
              label="Target"
              name="target"
              value={target}
              options={[['', `All ${targets.length}`], ...targets.map((name) => [name, name] as const)]}
            />
          )}
        </Filters>
        <Timeline
          {...chart}
          title={`${event.title}: ${target ?? 'measurements'} by network`}
          by="probe_asn"
          filter={{ ...subject, probe_cc }}
          top={8}
        />
      </Section>
      <Section
        title={targets.length > 0 ? 'The same targets in other countries' : 'Other countries at the time'}
        note="Censorship shows in one country. A fault at the site, or at OONI, shows in all."
      >
        <Heatmap
          {...chart}
          title={`${target ?? (sites.slice(0, 3).join(', ') || 'All targets')} by country`}
          by="probe_cc"
          filter={subject}
          top={15}
        />
      </Section>
      <Loaded load={() => get<Evidence>(`events/${encodeURIComponent(event_id)}/evidence`)}>
        {(evidence) => <EvidenceSections {...evidence} />}
      </Loaded>
    </>
  );
}

export function EventPage({ id }: { readonly id: string }): JSX.Element {
  async function load(): Promise<{ event: Event; span: Span }> {
    const event = await get<Event>(`events/${encodeURIComponent(id)}`);
    return { event, span: await spanOf(event) };
  }
  return (
    <Loaded isPage load={load}>
      {(view) => <EventView {...view} />}
    </Loaded>
  );
}

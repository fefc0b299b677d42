import type { JSX } from 'preact';
import { type Event, get, type Judgments, linkTo, parameter } from '../api.js';
import { VerdictTag } from '../parts/events.js';
import { Pager } from '../parts/forms.js';
import { Heading } from '../parts/layout.js';
import { Loaded } from '../parts/loaded.js';
import { Table } from '../parts/table.js';
import { countryName, readableTime } from '../words.js';

/** The most that the API takes of one parameter. */
const MAX_TARGETS = 100;

/** The measurements behind a bar or a square of a chart. */
export function MeasurementList(): JSX.Element {
  const [probe_cc, probe_asn, target, site, event_id, since, until, offset] = [
    'probe_cc',
    'probe_asn',
    'target',
    'site',
    'event_id',
    'since',
    'until',
    'offset',
  ].map(parameter);
  async function load(): Promise<Judgments> {
    const targets =
      target ??
      (event_id && (await get<Event>(`events/${encodeURIComponent(event_id)}`)).targets.slice(0, MAX_TARGETS));
    return get('analysis', { probe_cc, probe_asn, target: targets, site, since, until, offset, limit: 50 });
  }
  const scope = [
    target ?? site,
    probe_asn && `AS${probe_asn}`,
    probe_cc && countryName(probe_cc),
    since && `from ${readableTime(since)}`,
    until && `before ${readableTime(until)}`,
  ];
  return (
    <>
      <Heading title="Measurements" kicker={event_id && <a href={linkTo('events', event_id)}>Event {event_id}</a>}>
        <p class="lede">{scope.filter(Boolean).join(' · ') || 'The last 30 days'}</p>
      </Heading>
      <Loaded load={load}>
        {({ results, metadata }) => (
          <>
            <Table
              label="Measurements"
              head={['Measurement', 'Target', 'Country', 'Network', 'Verdict', 'Mechanism']}
              empty="No judged measurement matches."
              rows={results.map((row) => [
                <a href={linkTo('measurements', row.measurement_uid)}>{readableTime(row.measurement_start_time)}</a>,
                row.target,
                countryName(row.probe_cc),
                `AS${row.probe_asn}`,
                <VerdictTag verdict={row.verdict} />,
                row.mechanism,
              ])}
            />
            <Pager {...metadata} />
          </>
        )}
      </Loaded>
    </>
  );
}

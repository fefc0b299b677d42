import type { JSX } from 'preact';
import { type Event, type Evidence, get, linkTo } from '../api.js';
import { Heatmap } from '../charts/heatmap.js';
import { Timeline } from '../charts/timeline.js';
import { DAY, type Span, wholeDays } from '../period.js';
import { mechanismName, networkName, readableTime, shortList } from '../words.js';
import { VerdictTag } from './events.js';
import { Loaded } from './loaded.js';
import { Table } from './table.js';

const MAX_ROWS = 8;
/** How many unaffected networks to chart for comparison. */
const OTHER_NETWORKS = 2;
const WITNESSES_SHOWN = 4;

/** From some days before the onset to the end, or to the first weeks of a long one. */
function spanOf({ started_at, ended_at, last_measured_at }: Event): Span {
  const start = Date.parse(started_at);
  const end = Math.min(ended_at ? Date.parse(ended_at) + DAY : Date.parse(last_measured_at), start + 28 * DAY);
  return wholeDays({ from: start - 3 * DAY, to: Math.max(end, start) + 1 });
}

function Witnesses({ witnesses, networks }: Evidence): JSX.Element {
  const failuresFirst = witnesses.toSorted((a, b) => Number(b.phase === 'during') - Number(a.phase === 'during'));
  const rows = failuresFirst.map(({ measurement_uid, measurement_start_time, probe_asn, ...each }) => [
    <a href={linkTo('measurements', measurement_uid)}>{readableTime(measurement_start_time)}</a>,
    each.phase,
    <VerdictTag verdict={each.verdict} />,
    each.target,
    networkName(probe_asn, networks.find((network) => network.probe_asn === probe_asn)?.name),
    mechanismName(each.mechanism),
  ]);
  const head = ['Measurement', 'When', 'Verdict', 'Target', 'Network', 'How'];
  return (
    <Table
      label="Example measurements"
      head={head}
      rows={rows}
      initialRows={WITNESSES_SHOWN}
      empty="It has no example measurements."
    />
  );
}

/** What a reviewer looks at first: the networks over time, the same sites abroad, and measurements to open. */
export function ReviewEvidence({ event }: { readonly event: Event }): JSX.Element {
  const { event_id, probe_cc, sites, title, started_at } = event;
  const chart = { span: spanOf(event), changes: [{ label: 'Onset', time: Date.parse(started_at) }], top: MAX_ROWS };
  const Abroad = sites.length > 0 ? Heatmap : Timeline;
  return (
    <>
      <h2>By network</h2>
      <Timeline
        {...chart}
        top={Math.min(MAX_ROWS, event.asns.length + OTHER_NETWORKS)}
        by="probe_asn"
        filter={{ event_id, probe_cc }}
        title={`${title}: by network`}
      />
      <h2>By country</h2>
      <Abroad
        {...chart}
        by="probe_cc"
        filter={{ event_id }}
        title={`${shortList(sites) || 'All measurements'} by country`}
      />
      <h2>Example measurements</h2>
      <Loaded load={() => get('events/{event_id}/evidence', { event_id })}>
        {(evidence) => <Witnesses {...evidence} />}
      </Loaded>
    </>
  );
}

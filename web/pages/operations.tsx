import type { JSX } from 'preact';
import { apiHref, get, type Hours, type Status } from '../api.js';
import { Figure } from '../charts/figure.js';
import { drawGrid } from '../charts/grid.js';
import { STATES } from '../charts/palette.js';
import { AlertTable } from '../parts/events.js';
import { Filters } from '../parts/forms.js';
import { Heading, Section } from '../parts/layout.js';
import { Loaded } from '../parts/loaded.js';
import { Table } from '../parts/table.js';
import { bounds, chosenSpan, DAY, latestSpan, periodOf, type Span } from '../period.js';
import { number, readableTime } from '../words.js';

const TIERS = [
  ['ingest', 'Tier 1 read'],
  ['score', 'Tier 2 scored'],
  ['detect', 'Tier 4 detected'],
] as const;
const SWATCHES = {
  done: { ...STATES.ok, label: 'Done' },
  stale: { ...STATES.partly, label: 'Stale' },
  failed: { ...STATES.blocked, label: 'Failed or damaged' },
};

async function loadSpan(): Promise<Span> {
  const to = (await latestSpan())?.to ?? Math.ceil(Date.now() / DAY) * DAY;
  // Data of the last weeks means a live pipeline, where the hours since are the ones that matter.
  const end = Date.now() - to < 14 * DAY ? Math.ceil(Date.now() / DAY) * DAY : to;
  return chosenSpan({ from: Math.min(to, end - 5 * DAY) - 2 * DAY, to: end });
}

function HourGrid({ span, hours: { results, citation } }: { readonly span: Span; readonly hours: Hours }): JSX.Element {
  const squares = TIERS.flatMap(([tier, label], row) =>
    results.map(({ hour, [tier]: state }) => ({
      row,
      time: Date.parse(hour),
      state: state ? SWATCHES[state] : STATES.none,
      title: `${label}\n${readableTime(hour)}\n${state ?? 'no data'}`,
    })),
  );
  const rows = TIERS.map(([tier, label]) => {
    const hoursIn = (state: string): string[] =>
      results.filter((row) => row[tier] === state).map(({ hour }) => readableTime(hour));
    return [
      label,
      ...Object.keys(SWATCHES).map((state) => number(hoursIn(state).length)),
      hoursIn('failed').join(', '),
    ];
  });
  return (
    <Figure
      title="Hours by tier"
      citation={citation}
      source={apiHref('status/hours', bounds(span))}
      legend={[...Object.values(SWATCHES), STATES.none]}
      table={{ head: ['Tier', 'Done', 'Stale', 'Failed', 'Failed hours'], rows }}
      draw={(width) =>
        drawGrid({ labels: TIERS.map(([, label]) => label), period: periodOf(span, Infinity), squares }, width)
      }
    />
  );
}

function StatusSections({ rejects, reference, revisions, delivery, alerts }: Status): JSX.Element {
  const referenceRows = reference.map(({ set, snapshot_id, confirmed_at, last_outcome }) => [
    set,
    last_outcome ? `${last_outcome}${confirmed_at ? `; last good ${readableTime(confirmed_at)}` : ''}` : 'never',
    snapshot_id === null
      ? 'Not loaded'
      : revisions
          .filter((row) => row.reference_set === set)
          .map((row) => (
            <div>
              <code>{row.snapshot_id}</code> from {readableTime(row.valid_from)}, revision{' '}
              <code>{row.revision.slice(0, 15)}</code>, {number(row.n_rows)} rows
            </div>
          )),
  ]);
  return (
    <>
      <Section title="Rejected input">
        <Table
          label="Rejected input"
          head={['Cause', 'Entries', 'For example']}
          rows={rejects.map(({ cause, n, object_key, line }) => [cause, number(n), `${object_key}, line ${line}`])}
          empty="Nothing was rejected in this range."
        />
      </Section>
      <Section title="Reference data">
        <Table label="Reference data" head={['Set', 'Last update', 'Latest snapshots']} rows={referenceRows} />
      </Section>
      <Section
        title="Deliveries"
        note={`${delivery.paused ? 'Delivery is paused' : 'Delivery is on'}. Destinations: ${delivery.destinations}. Alerts waiting: ${delivery.undelivered}.`}
      >
        <AlertTable alerts={alerts.toReversed()} empty="Nothing has been announced or sent." />
      </Section>
    </>
  );
}

export function OperationsPage(): JSX.Element {
  return (
    <>
      <Heading title="Operations">
        <p class="lede">What the pipeline has processed, and what it has not.</p>
      </Heading>
      <Loaded load={loadSpan}>
        {(span) => (
          <>
            <Filters span={span} />
            <Section
              title="Hours by tier"
              note="Tier 1 is by hour of arrival, and the others by the hour in which measurements started. Tier 3 is a view of tier 2."
            >
              <Loaded load={() => get<Hours>('status/hours', bounds(span))}>
                {(hours) => <HourGrid span={span} hours={hours} />}
              </Loaded>
            </Section>
            <Loaded load={() => get<Status>('status', bounds(span))}>
              {(status) => <StatusSections {...status} />}
            </Loaded>
          </>
        )}
      </Loaded>
    </>
  );
}

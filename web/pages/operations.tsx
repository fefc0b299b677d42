import type { JSX } from 'preact';
import { get, type Reply } from '../api.js';
import { Figure } from '../charts/figure.js';
import { drawGrid } from '../charts/grid.js';
import { STATES } from '../../functions/api/charts/palette.js';
import type { MenuEntry } from '../page.js';
import { fileName } from '../parts/downloads.js';
import { AlertTable } from '../parts/events.js';
import { ExclusionSection } from '../parts/exclusions.js';
import { Heading, Section } from '../parts/layout.js';
import { Loaded } from '../parts/loaded.js';
import { Ranged, UnlessEmpty } from '../parts/ranged.js';
import { RejectSection } from '../parts/rejects.js';
import { Table } from '../parts/table.js';
import { bounds, DAY, HOUR, type Span, spanText } from '../period.js';
import { counted, number, readableTime } from '../words.js';

export const menu: MenuEntry = { title: 'Operations', position: 70 };

const ROWS_SHOWN = 10;
const STAGES = [
  ['ingest', 'Read'],
  ['score', 'Judged'],
  ['detect', 'Searched for events'],
] as const;
const SWATCHES = {
  done: { ...STATES.ok, label: 'Done' },
  stale: { ...STATES.partly, label: 'To be done, or done again' },
  failed: { ...STATES.blocked, label: 'Failed or damaged' },
};

/** The last week of data. If that is recent, the range extends to today, so that missing hours show. */
function defaultSpan({ now, newest_hour }: Reply<'status/health'>): Span {
  const [today, to] = [now, newest_hour ?? now].map((time) => (Math.floor(Date.parse(time) / DAY) + 1) * DAY) as [
    number,
    number,
  ];
  const end = today - to < 14 * DAY ? today : to;
  return { from: Math.min(to, end - 5 * DAY) - 2 * DAY, to: end };
}

function ageOf(hours: number): string {
  if (hours < 1) return 'less than an hour';
  if (hours < 48) return counted(Math.floor(hours), 'hour');
  return hours < 90 * 24 ? counted(Math.floor(hours / 24), 'day') : counted(Math.floor(hours / 24 / 30.44), 'month');
}

function HealthSummary({ now, newest_hour, checks }: Reply<'status/health'>): JSX.Element {
  const failing = checks.filter(({ ok }) => !ok);
  return (
    <div class={failing.length > 0 ? 'error health' : 'empty health'}>
      <p class="lede">
        {newest_hour
          ? `The newest data is of ${readableTime(newest_hour)}, ${ageOf((Date.parse(now) - Date.parse(newest_hour)) / HOUR)} ago.`
          : 'No measurement has been judged.'}{' '}
        <strong>
          {failing.length > 0
            ? `${failing.length} of ${checks.length} health checks ${failing.length > 1 ? 'fail' : 'fails'}.`
            : `All ${checks.length} health checks pass.`}
        </strong>
      </p>
      {failing.length > 0 && (
        <>
          <ul>
            {failing.map(({ name, severity, description }) => (
              <li>
                <code>{name}</code> {severity === 'urgent' && <span class="tag blocked">Urgent</span>} {description}.
              </li>
            ))}
          </ul>
          <p class="note">
            <code>oonipipe health</code> gives the details, and the runbook has an entry under each name.
          </p>
        </>
      )}
    </div>
  );
}

function HourGrid({
  span,
  hours: { results, citation },
}: {
  readonly span: Span;
  readonly hours: Reply<'status/hours'>;
}): JSX.Element {
  const squares = STAGES.flatMap(([stage, label], row) =>
    results.map(({ hour, [stage]: state }) => ({
      row,
      from: Math.max(span.from, Date.parse(hour)),
      to: Math.min(span.to, Date.parse(hour) + HOUR),
      state: state ? SWATCHES[state] : STATES.none,
      title: `${label}\n${readableTime(hour)}\n${state ?? 'no data'}`,
    })),
  );
  const rows = STAGES.map(([stage, label]) => {
    const hoursIn = (state: string): string[] =>
      results.filter((row) => row[stage] === state).map(({ hour }) => readableTime(hour));
    return [
      label,
      ...Object.keys(SWATCHES).map((state) => number(hoursIn(state).length)),
      hoursIn('failed').join(', '),
    ];
  });
  return (
    <Figure
      title="Hours by stage"
      citation={citation}
      source={{ path: 'status/hours', query: bounds(span) }}
      name={fileName('hours', spanText(span))}
      legend={[...Object.values(SWATCHES), STATES.none]}
      table={{ head: ['Stage', 'Done', 'To be done', 'Failed', 'Failed hours'], rows }}
      draw={(width) => drawGrid({ labels: STAGES.map(([, label]) => label), span, squares }, width)}
    />
  );
}

function StatusSections(status: Reply<'status'>): JSX.Element {
  const { bad_objects, unsupported_tests, reference, revisions, delivery, alerts } = status;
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
      <Section title="Damaged files" note="Of any time. What could be read of a damaged file was kept.">
        <Table
          label="Damaged files"
          head={['File', 'State', 'Cause']}
          rows={bad_objects.map(({ name, status, cause }) => [
            name,
            status === 'damaged' ? 'Damaged' : 'Not read',
            cause,
          ])}
          empty="No file is damaged or unread."
          initialRows={ROWS_SHOWN}
        />
      </Section>
      <Section title="Unsupported tests" note="Of any time. Their measurements are counted, and not judged.">
        <Table
          label="Unsupported tests"
          head={['Test', 'Entries']}
          rows={Object.entries(unsupported_tests).map(([name, n]) => [name, number(n)])}
          empty="Every test that was read is supported."
          initialRows={ROWS_SHOWN}
        />
      </Section>
      <RejectSection />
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

export default function OperationsPage(): JSX.Element {
  return (
    <>
      <Heading title="Operations" />
      <Loaded load={() => get('status/health')}>
        {(health) => (
          <>
            <HealthSummary {...health} />
            {!health.newest_hour && <UnlessEmpty />}
            <Ranged fallback={async () => defaultSpan(health)}>
              {(span) => (
                <>
                  <Section
                    title="Hours by stage"
                    note="Reading goes by the hour in which measurements arrived, and the rest by the hour in which they started."
                  >
                    <Loaded load={() => get('status/hours', bounds(span))}>
                      {(hours) => <HourGrid span={span} hours={hours} />}
                    </Loaded>
                  </Section>
                  <Loaded load={() => get('status', bounds(span))}>{(status) => <StatusSections {...status} />}</Loaded>
                </>
              )}
            </Ranged>
            <ExclusionSection />
          </>
        )}
      </Loaded>
    </>
  );
}

import type { JSX } from 'preact';
import { apiHref, type BlockedNow, type Cell, type Countries, get, href, linkTo } from '../api.js';
import { Heatmap } from '../charts/heatmap.js';
import { STATES } from '../charts/palette.js';
import { Count } from '../parts/counts.js';
import { RecentEvents } from '../parts/events.js';
import { Empty, Heading, Section } from '../parts/layout.js';
import { Loaded } from '../parts/loaded.js';
import { Ranged, UnlessEmpty } from '../parts/ranged.js';
import { Table } from '../parts/table.js';
import { latestSpan, spanOf, spanText } from '../period.js';
import { categoryName, countryName, networkName, number, readableTime } from '../words.js';

const NETWORKS_SHOWN = 6;

export function CountryList(): JSX.Element {
  const tableOf = ({ results, since, until }: Countries): JSX.Element => {
    const rows = results
      .toSorted(
        (a, b) =>
          b.n_ongoing_events - a.n_ongoing_events || countryName(a.probe_cc).localeCompare(countryName(b.probe_cc)),
      )
      .map(({ probe_cc, n_ongoing_events, n_measurements }) => [
        <a href={linkTo('countries', probe_cc)}>{countryName(probe_cc)}</a>,
        n_ongoing_events > 0 ? <a href={href('/', { probe_cc, status: 'ongoing' })}>{number(n_ongoing_events)}</a> : 0,
        <Count n={n_measurements} of={{ probe_cc, since, until }} />,
      ]);
    if (!since || !until) return <UnlessEmpty />;
    const head = ['Country', 'Events known to be going on', `Measurements, ${spanText(spanOf({ since, until }))}`];
    return <Table label="Countries" head={head} rows={rows} />;
  };
  return (
    <>
      <Heading title="Countries">
        <p class="lede">Where volunteers measured in the latest 30 days of data.</p>
      </Heading>
      <Loaded load={() => get<Countries>('countries')}>{tableOf}</Loaded>
    </>
  );
}

const STATE_OF_VERDICT = {
  blocked: 'blocked',
  likely_blocked: 'likely',
  impaired: 'partly',
  down: 'down',
  ok: 'ok',
  insufficient: 'unclear',
} as const;

function NetworkState({ cell }: { readonly cell: Cell | undefined }): JSX.Element {
  const { label, color } = STATES[cell ? STATE_OF_VERDICT[cell.verdict] : 'none'];
  return (
    <span class="state">
      <span style={{ background: color }} />
      {label}
      {cell && (
        <small>
          {' '}
          {cell.n_blocked}/{cell.n_conclusive}
        </small>
      )}
    </span>
  );
}

function BlockedTable({ results }: BlockedNow): JSX.Element {
  const sizes = new Map<number | undefined, { name: string; size: number }>();
  for (const { probe_asn, probe_as_org_name, n_measurements } of results.flatMap(({ networks }) => networks)) {
    sizes.set(probe_asn, {
      name: networkName(probe_asn, probe_as_org_name),
      size: n_measurements + (sizes.get(probe_asn)?.size ?? 0),
    });
  }
  const networks = [...sizes].sort(([, a], [, b]) => b.size - a.size).slice(0, NETWORKS_SHOWN);
  const rows = results
    .map((row) => ({ ...row, category: row.categories.map(categoryName).join(', ') || 'Uncategorised' }))
    .sort((a, b) => a.category.localeCompare(b.category) || a.target.localeCompare(b.target))
    .map((row, index, all) => [
      all[index - 1]?.category === row.category ? '' : <strong>{row.category}</strong>,
      <a href={linkTo('sites', row.site)}>{row.target}</a>,
      <a class="state" href={linkTo('events', row.event_id)}>
        {readableTime(row.started_at).slice(0, 10)}
      </a>,
      ...networks.map(([asn]) => <NetworkState cell={row.networks.find(({ probe_asn }) => probe_asn === asn)} />),
    ]);
  const head = ['Category', 'Target', 'Since', ...networks.map(([, { name }]) => name)];
  return (
    <Table
      label="Blocked now"
      head={head}
      rows={rows}
      empty="No block is known to be going on. Only what volunteers test can be seen."
    />
  );
}

export function CountryPage({ probe_cc }: { readonly probe_cc: string }): JSX.Element {
  const name = countryName(probe_cc);
  const none = (
    <Empty>
      No measurement from here has been judged. That says nothing about censorship.{' '}
      <a href="/countries">See the countries with data</a>
    </Empty>
  );
  return (
    <>
      <Heading kicker="Country" title={name}>
        <p class="note">
          <a href={href('/', { probe_cc })}>All its events</a> ·{' '}
          <a href={href('/measurements', { probe_cc })}>Its measurements</a> ·{' '}
          <a href={apiHref('feed.atom', { probe_cc })}>Atom feed</a>
        </p>
      </Heading>
      <Ranged fallback={() => latestSpan({ probe_cc })} none={none}>
        {(span) => (
          <>
            <Section
              title="Blocked now"
              note="Targets of ongoing blocks, on the most measured networks, with blocked and conclusive measurements since the onset, in the last two days of data."
            >
              <Loaded load={() => get<BlockedNow>(`countries/${probe_cc}/blocked`)}>
                {(reply) => <BlockedTable {...reply} />}
              </Loaded>
            </Section>
            <Section title="Sites and apps over time">
              <Heatmap title={`Sites and apps in ${name}`} by="target" filter={{ probe_cc }} span={span} top={30} />
            </Section>
            <RecentEvents filter={{ probe_cc }} />
          </>
        )}
      </Ranged>
    </>
  );
}

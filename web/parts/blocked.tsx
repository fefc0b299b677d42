import type { ComponentChildren, JSX } from 'preact';
import { sitesOfService } from '../../rules/services.js';
import { apiHref, type Findings, get, href, parameter, type Query, siteLink, withParameters } from '../api.js';
import { bounds, type Span } from '../period.js';
import { categoryName, counted, mechanismName, number, readableTime } from '../words.js';
import { Count, FAILED, Share } from './counts.js';
import { CsvLink, fileName, MOST_ROWS } from './downloads.js';
import { Section } from './layout.js';
import { Loaded } from './loaded.js';
import { Table } from './table.js';

type Finding = Findings['results'][number];
type Grouping = 'category' | 'network' | 'mechanism' | 'site' | 'target';

const PAGE = 20;
const SHOWN = 5;
const HEADINGS = {
  category: 'Category',
  network: 'Network',
  mechanism: 'Method',
  site: 'Site or app',
  target: 'Target',
};

/** The filters of the list of measurements that select just a row's. Undefined if it has none that do. */
function filterOf(by: Grouping, key: string): Query | undefined {
  if (key === '' || (by === 'site' && sitesOfService(key).length > 1)) return undefined;
  return { [by === 'network' ? 'probe_asn' : by]: key };
}

function nameOf(by: Grouping, { key, name }: Finding, { probe_cc, since, until }: Query): ComponentChildren {
  if (by === 'mechanism') return mechanismName(key);
  if (by === 'site' || by === 'target') return <a href={siteLink(key, { probe_cc, since, until })}>{name}</a>;
  return key === '' ? name : <a href={withParameters({ ...filterOf(by, key), offset: undefined })}>{name}</a>;
}

function blocksOf(by: Grouping, row: Finding): ComponentChildren {
  const { n_sites_blocked, n_networks_blocked, n_ongoing, started_at, ended_at, last_blocked_at } = row;
  if (!started_at || !last_blocked_at) return <span class="note">None established</span>;
  const day = (time: string): string => readableTime(time).slice(0, 10);
  const end = ended_at ? `to ${day(ended_at)}` : n_ongoing > 0 ? 'and going on' : `to at least ${day(last_blocked_at)}`;
  const sites = by === 'site' || by === 'target' ? '' : counted(n_sites_blocked, 'site');
  const networks = by === 'network' ? '' : counted(n_networks_blocked, 'network');
  return (
    <span>
      <strong>{[sites, networks].filter(Boolean).join(' on ')}</strong>, from {day(started_at)} {end}
    </span>
  );
}

interface GroupProps {
  readonly by: Grouping;
  readonly query: Query;
}

function FindingTable({ by, query, results }: GroupProps & Pick<Findings, 'results'>): JSX.Element {
  const isPaged = by === 'site' || by === 'target';
  const rows = results.map((row) => {
    const own = filterOf(by, row.key);
    const of = (filter: Query): Query | undefined => own && { ...query, ...own, ...filter };
    const failed = { n: row.n_accused, of: of(FAILED) };
    const verdicts = [
      <Share part={failed} whole={{ n: row.n_measurements, of: of({}) }} />,
      <Count n={row.n_ok} of={of({ verdict: 'ok' })} />,
      <Count n={row.n_down} of={of({ verdict: 'down' })} />,
      <Count n={row.n_inconclusive} of={of({ verdict: 'insufficient' })} />,
    ];
    const blocks =
      row.n_set_aside > 0 ? (
        <span>
          {blocksOf(by, row)}
          <span class="note">; {counted(row.n_set_aside, 'check')} set aside</span>
        </span>
      ) : (
        blocksOf(by, row)
      );
    return [nameOf(by, row, query), blocks, ...(by === 'mechanism' ? [<Count {...failed} />] : verdicts)];
  });
  const counts = by === 'mechanism' ? ['Failed so'] : ['Failed, of all measurements', 'OK', 'Down', 'Inconclusive'];
  return (
    <Table
      label={`Blocks and failures by ${by}`}
      head={[HEADINGS[by], 'Blocks', ...counts]}
      rows={rows}
      most={isPaged ? undefined : SHOWN}
      empty="No measurement failed in a way that suggests interference."
    />
  );
}

function Group({ by, query }: GroupProps): JSX.Element {
  const { probe_cc, ...filters } = query;
  const path = `countries/${encodeURIComponent(String(probe_cc))}/findings`;
  const whole = { ...filters, group_by: by, limit: MOST_ROWS };
  const page = by === 'site' || by === 'target' ? { limit: PAGE, offset: parameter('offset') } : {};
  return (
    <Loaded load={() => get<Findings>(path, { ...whole, ...page })}>
      {({ results, metadata: { offset, limit, next_url } }) => (
        <>
          <h3>By {HEADINGS[by].toLowerCase()}</h3>
          <FindingTable by={by} query={query} results={results} />
          <p class="downloads">
            {offset > 0 && <a href={withParameters({ offset: Math.max(0, offset - limit) })}>← Previous {limit}</a>}
            {next_url && <a href={withParameters({ offset: offset + limit })}>Next {limit} →</a>}
            {results.length > 0 && (
              <CsvLink
                path={path}
                query={whole}
                name={fileName(probe_cc, by, Object.values(filters))}
                label={`All rows by ${by}`}
              />
            )}
          </p>
        </>
      )}
    </Loaded>
  );
}

function summaryOf(total: Finding | undefined): string {
  if (!total) return 'Nothing was measured. That says nothing about censorship.';
  const { n_sites, n_sites_blocked, n_networks_blocked, n_sites_accused_in_use: n_leads } = total;
  const tested = `Of ${number(n_sites)} ${n_sites === 1 ? 'site or app' : 'sites and apps'} tested,`;
  if (n_sites_blocked > 0)
    return `${tested} ${number(n_sites_blocked)} ${n_sites_blocked === 1 ? 'was' : 'were'} blocked, on ${counted(n_networks_blocked, 'network')}.`;
  const leads =
    n_leads > 0 ? ` The failures of ${n_leads === 1 ? 'one' : number(n_leads)} of them are leads, and no more.` : '';
  return `${tested} none is shown to be blocked, which takes repeated failures seen by several observers.${leads}`;
}

/** A country's blocks and verdicts in a span, and the way to its report. */
export function WhatWasBlocked({ probe_cc, span }: { readonly probe_cc: string; readonly span: Span }): JSX.Element {
  const [category, probe_asn] = [parameter('category'), parameter('probe_asn')];
  const filters = { ...bounds(span), category, probe_asn };
  const query = { probe_cc, ...filters };
  const country = `countries/${encodeURIComponent(probe_cc)}`;
  const narrowed = [category && categoryName(category.toUpperCase()), probe_asn?.replace(/^(AS)?/i, 'AS')].filter(
    Boolean,
  );
  return (
    <Section
      title="What was blocked"
      note={
        <>
          <a href={apiHref(`${country}/report`, bounds(span))}>Report on these dates, to print or publish</a> ·{' '}
          <a href={apiHref(`${country}/report/blocks.csv`, { ...bounds(span), download: true })}>Its blocks as CSV</a> ·{' '}
          <a href={href('/candidates', { probe_cc, ...bounds(span) })}>Unknown blockpages</a>
        </>
      }
    >
      {narrowed.length > 0 && (
        <p>
          Only {narrowed.join(' on ')}.{' '}
          <a href={withParameters({ category: undefined, probe_asn: undefined, offset: undefined })}>Show everything</a>
        </p>
      )}
      <Loaded load={() => get<Findings>(`${country}/findings`, { ...filters, group_by: 'country' })}>
        {({ results: [total] }) => (
          <>
            <p>{summaryOf(total)}</p>
            {total && total.n_set_aside > 0 && (
              <p>
                The counts below leave out {counted(total.n_set_aside, 'check')} <a href="/operations">set aside</a> as
                bad data.
              </p>
            )}
            {total && <Group by={total.n_blocks > 0 ? 'site' : 'target'} query={query} />}
            {total && <Group by="category" query={query} />}
            {total && <Group by="network" query={query} />}
            {total && total.n_accused + total.n_blocks > 0 && <Group by="mechanism" query={query} />}
          </>
        )}
      </Loaded>
    </Section>
  );
}

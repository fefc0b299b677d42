import { describeSite, describeSites, describeSpan } from '../../functions/queries/claims/findings.js';
import type { ComponentChildren, JSX } from 'preact';
import { NO_CATEGORY } from '../../rules/categories.js';
import { sitesOfService } from '../../rules/services.js';
import {
  apiHref,
  get,
  href,
  networkLink,
  parameter,
  type Query,
  type Reply,
  siteLink,
  withParameters,
} from '../api.js';
import { bounds, type Span } from '../period.js';
import { counted, mechanismName, filterSuffix, number } from '../words.js';
import { Count, FAILED, Share } from './counts.js';
import { CsvLink, fileName, MAX_ROWS } from './downloads.js';
import { Section } from './layout.js';
import { Loaded } from './loaded.js';
import { Table } from './table.js';

type Finding = Reply<'countries/{probe_cc}/findings'>['results'][number];
type Grouping = 'category' | 'network' | 'mechanism' | 'site' | 'target';

const FINDINGS = 'countries/{probe_cc}/findings';
const PAGE = 20;
const SHOWN = 5;
const HEADINGS = {
  category: 'Category',
  network: 'Network',
  mechanism: 'Method',
  site: 'Site or app',
  target: 'Target',
};

/** The filters with which the measurements page lists exactly this row's measurements. */
function filterOf(by: Grouping, key: string): Query | undefined {
  if (by === 'category') return { category: key || NO_CATEGORY };
  if (key === '') return undefined;
  // The `site` filter selects a whole service, such as an app and its website, so one member needs `exact_site`.
  if (by === 'site' && sitesOfService(key).length > 1) return { exact_site: key };
  return { [by === 'network' ? 'probe_asn' : by]: key };
}

function nameOf(by: Grouping, { key, name }: Finding, query: Query): ComponentChildren {
  const { probe_cc, probe_asn, category, since, until } = query;
  if (by === 'mechanism') return mechanismName(key);
  const pages = {
    category: withParameters({ category: key || NO_CATEGORY, offset: undefined }),
    network: networkLink(Number(key), { probe_cc, category, since, until }),
  };
  const page = by === 'site' || by === 'target' ? siteLink(key, { probe_cc, probe_asn, since, until }) : pages[by];
  return key === '' && by !== 'category' ? 'No target' : <a href={page}>{name}</a>;
}

function blocksOf(by: Grouping, row: Finding): ComponentChildren {
  if (row.n_blocks === 0) return <span class="note">None established</span>;
  const sites = by === 'site' || by === 'target' ? describeSite(row) : describeSites(row);
  const networks = by !== 'network' && row.n_networks_blocked > 0 && counted(row.n_networks_blocked, 'network');
  return (
    <span>
      <strong>{[sites, networks].filter(Boolean).join(' on ')}</strong>, {describeSpan(row)}
    </span>
  );
}

interface GroupProps {
  readonly by: Grouping;
  readonly query: Query;
}

function FindingTable({
  by,
  query,
  results,
}: GroupProps & Pick<Reply<'countries/{probe_cc}/findings'>, 'results'>): JSX.Element {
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
      initialRows={isPaged ? undefined : SHOWN}
      empty="No measurement failed in a way that suggests interference."
    />
  );
}

function Group({ by, query }: GroupProps): JSX.Element {
  const { probe_cc, ...filters } = query;
  const whole = { ...query, group_by: by, limit: MAX_ROWS };
  const page = by === 'site' || by === 'target' ? { limit: PAGE, offset: parameter('offset') } : {};
  return (
    <Loaded load={() => get(FINDINGS, { ...whole, ...page })}>
      {({ results, metadata: { offset, limit, next_url } }) => (
        <>
          <h3>By {HEADINGS[by].toLowerCase()}</h3>
          <FindingTable by={by} query={query} results={results} />
          <p class="downloads">
            {offset > 0 && <a href={withParameters({ offset: Math.max(0, offset - limit) })}>← Previous {limit}</a>}
            {next_url && <a href={withParameters({ offset: offset + limit })}>Next {limit} →</a>}
            {results.length > 0 && (
              <CsvLink
                path={FINDINGS}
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
  const others = describeSites({ ...total, n_sites_blocked: 0 });
  if (n_sites_blocked > 0)
    return `${tested} ${number(n_sites_blocked)} ${n_sites_blocked === 1 ? 'was' : 'were'} blocked${total.inputs.length > 0 ? ' in single pages' : ''}, on ${counted(n_networks_blocked, 'network')}.${others && ` Of the others: ${others}.`}`;
  if (others) return `${tested} none is shown to be blocked outright: ${others}.`;
  const leads =
    n_leads > 0 ? ` The failures of ${n_leads === 1 ? 'one' : number(n_leads)} of them are leads, and no more.` : '';
  return `${tested} none is shown to be blocked, which takes repeated failures seen by several observers.${leads}`;
}

interface PlaceProps {
  readonly probe_cc: string;
  readonly probe_asn: string | undefined;
  readonly span: Span;
}

/** The blocks and verdicts of a country or one of its networks in a range, with links to the country's report. */
export function WhatWasBlocked({ probe_cc, probe_asn, span }: PlaceProps): JSX.Element {
  const category = parameter('category');
  const country = { probe_cc, ...bounds(span) };
  const query = { ...country, category, probe_asn };
  const isWhole = !category && !probe_asn;
  const blocksFile = isWhole
    ? apiHref('countries/{probe_cc}/report/blocks.csv', { ...country, download: true })
    : apiHref('blocks', { ...query, kind: 'censorship', limit: MAX_ROWS, format: 'CSV', download: true });
  return (
    <Section
      title={`What was blocked${filterSuffix({ category, probe_asn })}`}
      note={
        <>
          <a href={apiHref('countries/{probe_cc}/report', country)}>
            Report on {isWhole ? 'these dates' : 'the whole country in these dates'}, to print or publish
          </a>{' '}
          · <a href={blocksFile}>These blocks as CSV</a> ·{' '}
          <a href={href('/candidates', country)}>Unknown blockpages{isWhole ? '' : ' in the whole country'}</a>
        </>
      }
    >
      <Loaded load={() => get(FINDINGS, { ...query, group_by: 'country' })}>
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
            {total && !probe_asn && <Group by="network" query={query} />}
            {total && total.n_accused + total.n_blocks > 0 && <Group by="mechanism" query={query} />}
          </>
        )}
      </Loaded>
    </Section>
  );
}

import type { JSX } from 'preact';
import { SUPPORTED_TESTS } from '../../functions/platform/nettest-names.js';
import { DETECTION } from '../../rules/detection.js';
import { get, linkTo, parameter, parameters, type Query, type Reply, siteLink, withParameters } from '../api.js';
import type { MenuEntry } from '../page.js';
import { FAILED } from '../parts/counts.js';
import { CsvLinks, fileName } from '../parts/downloads.js';
import { VerdictTag } from '../parts/events.js';
import { CountrySelect, Filters, NetworkField, Pager, Select, TextField } from '../parts/forms.js';
import { Empty, Heading } from '../parts/layout.js';
import { Loaded } from '../parts/loaded.js';
import { ANY_MIDDLEBOX, isMiddlebox, MiddleboxLink, MiddleboxList } from '../parts/middleboxes.js';
import { Network, ResolvedSiteNames } from '../parts/names.js';
import { NothingHere, OtherDays, Ranged } from '../parts/ranged.js';
import { Table } from '../parts/table.js';
import { bounds, validRangeInUrl, latestSpan, type Span, spanText, rangeInUrl } from '../period.js';
import { counted, countryName, mechanismName, readableTime, VERDICT_WORDS } from '../words.js';

export const menu: MenuEntry = { title: 'Measurements', position: 50 };

const PAGE = 50;

/** The labels of filters that only links can set, since the form has no field for them. */
const LINKED = {
  event_id: 'Event',
  target: 'Target',
  exact_site: 'Only',
  input: 'Page',
  mechanism: 'Failure',
  category: 'Category',
  software_version: 'Release',
  resolver_asn: 'Resolver',
};

const PHASES: Readonly<Record<string, string>> = {
  before: `in the ${DETECTION.events.beforeDays} days before the onset of each of the event’s blocks`,
  during: 'from the onset to the end of each of the event’s blocks',
};

const TESTS = [
  ['', 'All that are judged'],
  [ANY_MIDDLEBOX, 'Middlebox tests'],
  ...SUPPORTED_TESTS.map((name) => [name, name] as const),
] as const;

function Fields(): JSX.Element {
  return (
    <>
      <CountrySelect />
      <NetworkField />
      {!isMiddlebox(parameter('test_name')) && (
        <>
          <TextField label="Site or app" name="site" hint="All" />
          <Select
            label="Verdict"
            name="verdict"
            options={[['', 'All'], [FAILED.verdict, 'Failed in any way'], ...Object.entries(VERDICT_WORDS)]}
          />
        </>
      )}
      <Select label="Test" name="test_name" options={TESTS} />
    </>
  );
}

function filterOf(span: Partial<Span> = {}): Query {
  const single = ['probe_cc', 'probe_asn', 'site', 'test_name', 'phase', ...Object.keys(LINKED)];
  return {
    ...Object.fromEntries(single.map((name) => [name, parameter(name)])),
    ...parameters('target', 'verdict', 'category'),
    ...bounds(span),
  };
}

function LinkedFilters(): JSX.Element {
  const chips = Object.entries(LINKED).flatMap(([name, label]) => {
    const text = new URLSearchParams(location.search).getAll(name).join(', ');
    const without = withParameters({
      [name]: undefined,
      offset: undefined,
      ...(name === 'event_id' && { phase: undefined }),
    });
    return text === '' ? (
      []
    ) : (
      <li>
        {label}: {name === 'event_id' ? <a href={linkTo('events', text)}>{text}</a> : text}{' '}
        <a href={without} aria-label={`Remove the filter ${label}`}>
          ×
        </a>
      </li>
    );
  });
  return <>{chips.length > 0 && <ul class="chips">{chips}</ul>}</>;
}

interface ListProps {
  /** Throws if the URL's dates are invalid. */
  span(): Partial<Span>;
  /** The time that it covers, in words. */
  readonly when: string;
}

function List({ span, when }: ListProps): JSX.Element {
  const load = async (): Promise<Reply<'analysis'>> =>
    get('analysis', { ...filterOf(span()), count: true, limit: PAGE, offset: parameter('offset') });
  return (
    <Loaded load={load}>
      {({ results, metadata }) => {
        const query = filterOf(span());
        const name = fileName(
          'measurements',
          ...['event_id', 'phase', 'site', 'target', 'probe_cc', 'probe_asn', 'since'].map(
            (key) => [query[key]].flat()[0],
          ),
        );
        if (metadata.count === 0)
          return (
            <NothingHere of={filterOf()} span={{ from: span().from ?? 0, to: span().to ?? Infinity }}>
              No measurement matches, {when}.
            </NothingHere>
          );
        if (results.length === 0)
          return (
            <Empty>
              The list ends before here. <a href={withParameters({ offset: undefined })}>Go to its start</a>
            </Empty>
          );
        return (
          <>
            <p class="totals">
              <strong>{counted(metadata.count, 'measurement')}</strong>, {when}.{' '}
              {results.some(({ target }) => target.includes('/')) && 'Each part of an app counts as one.'}
            </p>
            <Table
              label="Measurements"
              head={['Started', 'Verdict', 'Target', 'Country', 'Network', 'How it failed']}
              rows={results.map(({ probe_cc, target, ...row }) => [
                <a href={linkTo('measurements', row.measurement_uid)}>
                  <time>{readableTime(row.measurement_start_time)}</time>
                </a>,
                <VerdictTag verdict={row.verdict} />,
                target && <a href={siteLink(target, { probe_cc, ...bounds(span()) })}>{target}</a>,
                countryName(probe_cc),
                <Network asn={row.probe_asn} name={row.probe_as_org_name} query={{ probe_cc, ...bounds(span()) }} />,
                mechanismName(row.mechanism),
              ])}
            />
            <Pager {...metadata} />
            <CsvLinks path="analysis" query={query} total={metadata.count} name={name} label="These measurements" />
          </>
        );
      }}
    </Loaded>
  );
}

function Judged(): JSX.Element {
  const phase = parameter('phase');
  if (phase)
    return (
      <>
        <Filters span={rangeInUrl()}>
          <Fields />
        </Filters>
        <List span={validRangeInUrl} when={PHASES[phase] ?? ''} />
      </>
    );
  // If the URL has both dates, skip the search for this filter's newest data, which may scan all history.
  const isDated = Boolean(parameter('since') && parameter('until'));
  const fallback = async (): Promise<Span | undefined> =>
    (isDated ? undefined : await latestSpan(filterOf())) ?? latestSpan();
  return (
    <Ranged fallback={fallback} fields={<Fields />}>
      {(span) => (
        <>
          <ResolvedSiteNames field="site" />
          {!parameter('since') && <OtherDays of={filterOf()} span={span} />}
          <List span={() => span} when={spanText(span)} />
        </>
      )}
    </Ranged>
  );
}

/** The measurements behind any count, bar or square. With no dates, the latest 30 days that have any. */
export default function MeasurementList(): JSX.Element {
  const { probe_cc, probe_asn, ...others } = filterOf();
  return (
    <>
      <Heading title="Measurements" />
      {isMiddlebox(parameter('test_name')) ? (
        <>
          <Filters span={rangeInUrl()}>
            <Fields />
          </Filters>
          <MiddleboxList />
        </>
      ) : (
        <>
          <LinkedFilters />
          <Judged />
          {Object.values(others).every((value) => value === undefined) && (
            <MiddleboxLink of={{ probe_cc, probe_asn }} />
          )}
        </>
      )}
    </>
  );
}

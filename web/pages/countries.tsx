import type { JSX } from 'preact';
import { get, href, linkTo, type Reply } from '../api.js';
import type { MenuEntry } from '../page.js';
import { Count } from '../parts/counts.js';
import { Filters } from '../parts/forms.js';
import { Heading } from '../parts/layout.js';
import { Loaded } from '../parts/loaded.js';
import { UnlessEmpty } from '../parts/ranged.js';
import { Table } from '../parts/table.js';
import { bounds, validRangeInUrl, spanOf, spanText, rangeInUrl } from '../period.js';
import { countryName, number } from '../words.js';

export const menu: MenuEntry = { title: 'Countries', position: 20 };

function CountryTable({ results }: Reply<'countries'>): JSX.Element {
  const dates = bounds(validRangeInUrl());
  const hasDates = Boolean(dates.since ?? dates.until);
  const shown = results.filter(({ n_measurements }) => !hasDates || n_measurements > 0);
  const rows = shown
    .toSorted(
      (a, b) =>
        b.n_ongoing_events - a.n_ongoing_events || countryName(a.probe_cc).localeCompare(countryName(b.probe_cc)),
    )
    .map(({ probe_cc, n_ongoing_events, n_measurements, n_all_time, since, until }) => {
      const span = since && until ? spanOf({ since, until }) : undefined;
      return [
        <a href={linkTo('countries', probe_cc, hasDates && span ? bounds(span) : {})}>{countryName(probe_cc)}</a>,
        n_ongoing_events > 0 ? (
          <a href={href('/', { probe_cc, kind: 'censorship', status: 'active' })}>{number(n_ongoing_events)}</a>
        ) : (
          0
        ),
        span ? (
          <Count n={n_measurements} of={{ probe_cc, ...bounds(span) }} />
        ) : (
          <span class="note">Only tests that get no verdict</span>
        ),
        span && spanText(span),
        number(n_all_time),
      ];
    });
  const others = results.length - shown.length;
  if (results.length === 0) return <UnlessEmpty />;
  return (
    <>
      <Table
        label="Countries"
        head={['Country', 'Events known to be going on', 'Measurements', 'In the days', 'Of any test and time']}
        rows={rows}
        empty="Nothing was judged in these days."
      />
      {others > 0 && (
        <p class="note">
          <a href="/countries">Show all {results.length} countries</a>, with those that have no judged measurement in
          these days.
        </p>
      )}
    </>
  );
}

export default function CountryList(): JSX.Element {
  return (
    <>
      <Heading title="Countries">
        <p class="lede">Everywhere that volunteers have measured. Without dates, each has its own latest 30 days.</p>
      </Heading>
      <Filters span={rangeInUrl()} />
      <Loaded load={() => get('countries', bounds(validRangeInUrl()))}>{(reply) => <CountryTable {...reply} />}</Loaded>
    </>
  );
}

import type { JSX } from 'preact';
import { type Countries, get, href, linkTo, parameter } from '../api.js';
import { Heatmap } from '../charts/heatmap.js';
import { WhatWasBlocked } from '../parts/blocked.js';
import { Count } from '../parts/counts.js';
import { RecentEvents } from '../parts/events.js';
import { CategorySelect, Filters, NetworkField } from '../parts/forms.js';
import { Empty, Heading, Section } from '../parts/layout.js';
import { Loaded } from '../parts/loaded.js';
import { MiddleboxLink } from '../parts/middleboxes.js';
import { OtherDays, Ranged, UnlessEmpty } from '../parts/ranged.js';
import { Table } from '../parts/table.js';
import { bounds, chosenEnds, latestSpan, type Span, spanOf, spanText, writtenEnds } from '../period.js';
import { countryName, narrowing, number } from '../words.js';

function CountryTable({ results }: Countries): JSX.Element {
  const dates = bounds(chosenEnds());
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

export function CountryList(): JSX.Element {
  return (
    <>
      <Heading title="Countries">
        <p class="lede">Everywhere that volunteers have measured. Without dates, each has its own latest 30 days.</p>
      </Heading>
      <Filters span={writtenEnds()} />
      <Loaded load={() => get<Countries>('countries', bounds(chosenEnds()))}>
        {(reply) => <CountryTable {...reply} />}
      </Loaded>
    </>
  );
}

export function CountryPage({ probe_cc }: { readonly probe_cc: string }): JSX.Element {
  const name = countryName(probe_cc);
  const probe_asn = parameter('probe_asn');
  const filter = { probe_cc, probe_asn, category: parameter('category') };
  const fallback = async (): Promise<Span | undefined> => (await latestSpan(filter)) ?? latestSpan({ probe_cc });
  const fields = (
    <>
      <NetworkField />
      <CategorySelect />
    </>
  );
  const none = (
    <Empty>
      No measurement from here has been judged. That says nothing about censorship.{' '}
      <a href="/countries">See the countries with data</a>
    </Empty>
  );
  return (
    <>
      <Heading kicker="Country" title={name} />
      <Ranged fallback={fallback} fields={fields} none={none}>
        {(span) => (
          <>
            {!parameter('since') && <OtherDays of={filter} span={span} />}
            <WhatWasBlocked probe_cc={probe_cc} probe_asn={probe_asn} span={span} />
            <Section title="Sites and apps over time">
              <Heatmap
                title={`Sites and apps in ${name}${narrowing(filter)}`}
                by="target"
                filter={filter}
                span={span}
                top={30}
              />
            </Section>
            <RecentEvents />
          </>
        )}
      </Ranged>
      <MiddleboxLink of={{ probe_cc, probe_asn }} />
    </>
  );
}

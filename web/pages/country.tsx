import type { JSX } from 'preact';
import { apiHref, type Countries, get, href, linkTo } from '../api.js';
import { Heatmap } from '../charts/heatmap.js';
import { WhatWasBlocked } from '../parts/blocked.js';
import { Count } from '../parts/counts.js';
import { RecentEvents } from '../parts/events.js';
import { Empty, Heading, Section } from '../parts/layout.js';
import { Loaded } from '../parts/loaded.js';
import { Ranged, UnlessEmpty } from '../parts/ranged.js';
import { Table } from '../parts/table.js';
import { latestSpan, spanOf, spanText } from '../period.js';
import { countryName, number } from '../words.js';

export function CountryList(): JSX.Element {
  const tableOf = ({ results, since, until }: Countries): JSX.Element => {
    const rows = results
      .toSorted(
        (a, b) =>
          b.n_ongoing_events - a.n_ongoing_events || countryName(a.probe_cc).localeCompare(countryName(b.probe_cc)),
      )
      .map(({ probe_cc, n_ongoing_events, n_measurements }) => [
        <a href={linkTo('countries', probe_cc)}>{countryName(probe_cc)}</a>,
        n_ongoing_events > 0 ? (
          <a href={href('/', { probe_cc, kind: 'censorship', status: 'active' })}>{number(n_ongoing_events)}</a>
        ) : (
          0
        ),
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
            <WhatWasBlocked probe_cc={probe_cc} span={span} />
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

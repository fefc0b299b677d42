import type { JSX } from 'preact';
import { get, linkTo, parameter } from '../api.js';
import { Heatmap } from '../charts/heatmap.js';
import type { DetailProps } from '../page.js';
import { WhatWasBlocked } from '../parts/blocked.js';
import { RecentEvents } from '../parts/events.js';
import { CategorySelect, CountrySelect } from '../parts/forms.js';
import { Empty, Heading, Section } from '../parts/layout.js';
import { Loaded } from '../parts/loaded.js';
import { MiddleboxLink } from '../parts/middleboxes.js';
import { OtherDays, Ranged } from '../parts/ranged.js';
import { bounds, latestSpan, type Span } from '../period.js';
import { countryName, filterSuffix, networkName } from '../words.js';

/** The network's name from the reference data or, if that is not loaded, from its latest measurement. */
async function loadTitle(probe_asn: string): Promise<string> {
  const [{ org_name }, span] = await Promise.all([
    get('/api/_/asnmeta', { asn: probe_asn }),
    latestSpan({ probe_asn }),
  ]);
  const name =
    org_name !== 'Unknown'
      ? org_name
      : span && (await get('analysis', { probe_asn, ...bounds(span), limit: 1 })).results[0]?.probe_as_org_name;
  return networkName(Number(probe_asn.replace(/^AS/i, '')), name);
}

/** Blocks are detected per country, so a network that spans several shows its tables only once a country is chosen. */
function InCountries({ probe_asn, span }: { readonly probe_asn: string; readonly span: Span }): JSX.Element {
  const filter = { probe_asn, probe_cc: parameter('probe_cc'), category: parameter('category') };
  const query = { ...filter, ...bounds(span), group_by: 'probe_cc', time_grain: 'all', witness: false, limit: 2 };
  return (
    <Loaded load={() => get('cells', query)}>
      {({ results: [first, second] }) => (
        <>
          {first?.probe_cc && !second && (
            <>
              <p>
                Measured in{' '}
                <a href={linkTo('countries', first.probe_cc, bounds(span))}>{countryName(first.probe_cc)}</a>.
              </p>
              <WhatWasBlocked probe_cc={first.probe_cc} probe_asn={probe_asn} span={span} />
            </>
          )}
          {second && (
            <Section title="Across countries" note="Choose a country above to see what was blocked there.">
              <Heatmap title={`Countries${filterSuffix(filter)}`} by="probe_cc" filter={filter} span={span} top={30} />
            </Section>
          )}
          <Section title="Sites and apps over time">
            <Heatmap title={`Sites and apps${filterSuffix(filter)}`} by="target" filter={filter} span={span} top={30} />
          </Section>
        </>
      )}
    </Loaded>
  );
}

export default function NetworkPage({ name: probe_asn }: DetailProps): JSX.Element {
  const place = { probe_asn, probe_cc: parameter('probe_cc') };
  const filter = { ...place, category: parameter('category') };
  const fallback = async (): Promise<Span | undefined> => (await latestSpan(filter)) ?? latestSpan({ probe_asn });
  const none = (
    <Empty>
      No measurement on this network has been judged. That says nothing about censorship.{' '}
      <a href="/networks">See the networks with data</a>
    </Empty>
  );
  return (
    <Loaded isPage load={() => loadTitle(probe_asn)}>
      {(title) => (
        <>
          <Heading kicker="Network" title={title} />
          <Ranged
            fallback={fallback}
            fields={
              <>
                <CountrySelect />
                <CategorySelect />
              </>
            }
            none={none}
          >
            {(span) => (
              <>
                {!parameter('since') && <OtherDays of={filter} span={span} />}
                <InCountries probe_asn={probe_asn} span={span} />
                <RecentEvents />
              </>
            )}
          </Ranged>
          <MiddleboxLink of={place} />
        </>
      )}
    </Loaded>
  );
}

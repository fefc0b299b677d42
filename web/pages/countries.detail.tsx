import type { JSX } from 'preact';
import { parameter } from '../api.js';
import { Heatmap } from '../charts/heatmap.js';
import type { DetailProps } from '../page.js';
import { WhatWasBlocked } from '../parts/blocked.js';
import { RecentEvents } from '../parts/events.js';
import { CategorySelect, NetworkField } from '../parts/forms.js';
import { Empty, Heading, Section } from '../parts/layout.js';
import { MiddleboxLink } from '../parts/middleboxes.js';
import { OtherDays, Ranged } from '../parts/ranged.js';
import { latestSpan, type Span } from '../period.js';
import { countryName, filterSuffix } from '../words.js';

export default function CountryPage({ name: probe_cc }: DetailProps): JSX.Element {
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
                title={`Sites and apps in ${name}${filterSuffix(filter)}`}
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

import type { JSX } from 'preact';
import { isExactName, nameIn } from '../../functions/queries/typed-names.js';
import { siteOf } from '../../rules/targets.js';
import { linkTo, parameter } from '../api.js';
import { Heatmap } from '../charts/heatmap.js';
import type { DetailProps } from '../page.js';
import { RecentEvents } from '../parts/events.js';
import { CountrySelect, NetworkField } from '../parts/forms.js';
import { Heading, Section } from '../parts/layout.js';
import { OtherDays, Ranged } from '../parts/ranged.js';
import { SiteMatches } from '../parts/site-matches.js';
import { WhyPanel } from '../parts/why.js';
import { latestSpan, type Span } from '../period.js';
import { countryName, filterSuffix, siteName } from '../words.js';

export default function SitePage({ name }: DetailProps): JSX.Element {
  const site = siteOf(nameIn(name));
  const probe_cc = parameter('probe_cc');
  const where = `${probe_cc ? ` in ${countryName(probe_cc)}` : ''}${filterSuffix({ probe_asn: parameter('probe_asn') })}`;
  const probe_asn = parameter('probe_asn');
  const filter = { site, probe_cc, probe_asn };
  const fallback = async (): Promise<Span | undefined> =>
    isExactName(site) ? ((await latestSpan(filter)) ?? latestSpan({ site })) : undefined;
  const none = (
    <Section title="Nothing has been measured under just this name" note="It may be one of these:">
      <SiteMatches q={site} />
    </Section>
  );
  return (
    <>
      <Heading
        kicker={
          <>
            Site or app
            {probe_cc && (
              <>
                {' '}
                in <a href={linkTo('countries', probe_cc)}>{countryName(probe_cc)}</a>
              </>
            )}
          </>
        }
        title={siteName(site)}
      />
      <Ranged
        fallback={fallback}
        fields={
          <>
            <CountrySelect />
            <NetworkField />
          </>
        }
        none={none}
      >
        {(span) => (
          <>
            {!parameter('since') && <OtherDays of={filter} span={span} />}
            <Section title={probe_cc ? `Across networks${where}` : 'Across countries'}>
              <Heatmap
                filter={filter}
                span={span}
                title={`${site} by ${probe_cc ? 'network' : 'country'}${where}`}
                by={probe_cc ? 'probe_asn' : 'probe_cc'}
                top={30}
              />
            </Section>
            <Section title={`Across its hostnames and parts${where}`}>
              <Heatmap filter={filter} span={span} title={`${site} by hostname${where}`} by="target" top={20} />
            </Section>
            {probe_cc && (
              <WhyPanel
                probe_cc={probe_cc}
                site={site}
                until={span.to}
                title="What detection said at the end of these days"
              />
            )}
            <RecentEvents />
          </>
        )}
      </Ranged>
    </>
  );
}

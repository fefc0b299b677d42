import type { JSX } from 'preact';
import { siteOf } from '../../rules/targets.js';
import { get, linkTo, parameter, type Sites } from '../api.js';
import { Heatmap } from '../charts/heatmap.js';
import { RecentEvents } from '../parts/events.js';
import { Filters } from '../parts/forms.js';
import { Empty, Heading, Section } from '../parts/layout.js';
import { Loaded } from '../parts/loaded.js';
import { Table } from '../parts/table.js';
import { chosenSpan, latestSpan, type Span } from '../period.js';
import { countryName } from '../words.js';

export function SiteSearch(): JSX.Element {
  const q = parameter('q');
  return (
    <>
      <Heading title="Sites and apps">
        <p class="lede">A site is all the hostnames of one service. {!q && 'These are the most measured.'}</p>
      </Heading>
      <Filters>
        <label>
          Name or URL
          <input type="search" name="q" defaultValue={q} />
        </label>
      </Filters>
      <Loaded load={() => get<Sites>('sites', { q })}>
        {({ results }) => (
          <Table
            label="Sites"
            head={['Site or app', 'Measured as']}
            rows={results.map(({ site, targets }) => [<a href={linkTo('sites', site)}>{site}</a>, targets.join(', ')])}
            empty={
              q
                ? `Nothing with “${q}” in its name has been measured. Try a shorter part of the name.`
                : 'No measurement has been judged yet.'
            }
          />
        )}
      </Loaded>
    </>
  );
}

export function SitePage({ name }: { readonly name: string }): JSX.Element {
  const site = siteOf(name);
  const probe_cc = parameter('probe_cc')?.toUpperCase();
  const where = probe_cc ? ` in ${countryName(probe_cc)}` : '';
  const load = (): Promise<Span | undefined> => latestSpan({ site }).then((span) => span && chosenSpan(span));
  const filter = { site, probe_cc };
  return (
    <>
      <Heading kicker="Site or app" title={site} />
      <Loaded load={load}>
        {(span) =>
          span === undefined ? (
            <Empty>
              No measurement of it has been judged. <a href="/sites">Search for another</a>
            </Empty>
          ) : (
            <>
              <Filters span={span}>
                <label>
                  Country code
                  <input name="probe_cc" defaultValue={probe_cc} size={4} maxLength={2} placeholder="All" />
                </label>
              </Filters>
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
                <Heatmap filter={filter} span={span} title={`${site} by target${where}`} by="target" top={20} />
              </Section>
              <RecentEvents filter={{ target: site }} />
            </>
          )
        }
      </Loaded>
    </>
  );
}

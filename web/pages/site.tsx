import type { JSX } from 'preact';
import { isExactName, nameIn } from '../../functions/queries/typed-names.js';
import { siteOf } from '../../rules/targets.js';
import { get, href, linkTo, parameter, siteLink, type Sites } from '../api.js';
import { Heatmap } from '../charts/heatmap.js';
import { RecentEvents } from '../parts/events.js';
import { CountrySelect, Filters, TextField } from '../parts/forms.js';
import { Empty, Heading, Section } from '../parts/layout.js';
import { Loaded } from '../parts/loaded.js';
import { Ranged, UnlessEmpty } from '../parts/ranged.js';
import { Table } from '../parts/table.js';
import { latestSpan, type Span } from '../period.js';
import { countryName } from '../words.js';

function Matches({ q }: { readonly q: string | undefined }): JSX.Element {
  const probe_cc = parameter('probe_cc');
  return (
    <Loaded load={() => get<Sites>('sites', { q })}>
      {({ results }) =>
        results.length === 0 ? (
          <UnlessEmpty>
            <Empty>
              Nothing with “{q}” in its name has been measured. <a href="/sites">Search</a> for a shorter part of the
              name.
            </Empty>
          </UnlessEmpty>
        ) : (
          <Table
            label="Sites"
            head={['Site or app', 'Measured as']}
            rows={results.map(({ site, targets }) => [
              <a href={siteLink(site, { probe_cc })}>{site}</a>,
              targets.join(', '),
            ])}
          />
        )
      }
    </Loaded>
  );
}

export function SiteSearch(): JSX.Element {
  const q = parameter('q');
  return (
    <>
      <Heading title="Sites and apps">
        <p class="lede">A site is all the hostnames of one service. {!q && 'These are the most measured.'}</p>
      </Heading>
      <Filters>
        <TextField label="Name or URL" name="q" />
      </Filters>
      <Matches q={q} />
    </>
  );
}

export function SitePage({ name }: { readonly name: string }): JSX.Element {
  const site = siteOf(nameIn(name));
  const probe_cc = parameter('probe_cc');
  const where = probe_cc ? ` in ${countryName(probe_cc)}` : '';
  const filter = { site, probe_cc };
  const fallback = async (): Promise<Span | undefined> =>
    isExactName(site) ? (probe_cc && (await latestSpan(filter))) || latestSpan({ site }) : undefined;
  const none = (
    <Section title="Nothing has been measured under just this name" note="Names that contain it:">
      <Matches q={site} />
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
        title={site}
      >
        <p class="note">
          <a href={href('/', { target: site, probe_cc })}>All its events</a> ·{' '}
          <a href={href('/measurements', filter)}>Its measurements</a>
        </p>
      </Heading>
      <Ranged fallback={fallback} fields={<CountrySelect />} none={none}>
        {(span) => (
          <>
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
            <RecentEvents filter={{ target: site, probe_cc }} />
          </>
        )}
      </Ranged>
    </>
  );
}

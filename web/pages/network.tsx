import type { JSX } from 'preact';
import {
  type Cells,
  fetchJson,
  get,
  href,
  type Judgments,
  linkTo,
  type Networks,
  type Owner,
  parameter,
} from '../api.js';
import { Heatmap } from '../charts/heatmap.js';
import { WhatWasBlocked } from '../parts/blocked.js';
import { RecentEvents } from '../parts/events.js';
import { CategorySelect, CountrySelect, Filters, TextField } from '../parts/forms.js';
import { Empty, Heading, Section } from '../parts/layout.js';
import { Loaded } from '../parts/loaded.js';
import { MiddleboxLink } from '../parts/middleboxes.js';
import { Network } from '../parts/names.js';
import { OtherDays, Ranged, UnlessEmpty } from '../parts/ranged.js';
import { Table } from '../parts/table.js';
import { bounds, latestSpan, type Span } from '../period.js';
import { countryName, narrowing, networkName, number } from '../words.js';

const SHOWN = 50;
const MOST_LISTED = 1000;

export function NetworkList(): JSX.Element {
  const q = (parameter('q') ?? '').toLowerCase();
  function tableOf({ results }: Networks): JSX.Element {
    const found = results
      .filter(({ probe_asn, org_name }) => networkName(probe_asn, org_name).toLowerCase().includes(q))
      .sort((a, b) => b.cnt - a.cnt);
    const rows = found
      .slice(0, MOST_LISTED)
      .map(({ probe_asn, org_name, cnt }) => [<Network asn={probe_asn} name={org_name} />, number(cnt)]);
    return (
      <UnlessEmpty>
        <Table
          label="Networks"
          head={['Network', 'Measurements of any test and time']}
          rows={rows}
          most={SHOWN}
          empty="No measured network has that in its name or number."
        />
        {found.length > rows.length && <p class="note">Search for the others of these {number(found.length)}.</p>}
      </UnlessEmpty>
    );
  }
  return (
    <>
      <Heading title="Networks">
        <p class="lede">The providers on which volunteers measured, the most measured first.</p>
      </Heading>
      <Filters>
        <TextField label="Name or number" name="q" />
      </Filters>
      <Loaded load={() => fetchJson<Networks>('/api/_/networks')}>{tableOf}</Loaded>
    </>
  );
}

/** Its name by the registries or, if those are not loaded, by its latest measurement. */
async function loadTitle(probe_asn: string): Promise<string> {
  const [{ org_name }, span] = await Promise.all([
    fetchJson<Owner>(href('/api/_/asnmeta', { asn: probe_asn })),
    latestSpan({ probe_asn }),
  ]);
  const name =
    org_name !== 'Unknown'
      ? org_name
      : span &&
        (await get<Judgments>('analysis', { probe_asn, ...bounds(span), limit: 1 })).results[0]?.probe_as_org_name;
  return networkName(Number(probe_asn.replace(/^AS/i, '')), name);
}

/** Blocks are decided country by country, so a network that is in several has its tables once one is chosen. */
function InCountries({ probe_asn, span }: { readonly probe_asn: string; readonly span: Span }): JSX.Element {
  const filter = { probe_asn, probe_cc: parameter('probe_cc'), category: parameter('category') };
  const query = { ...filter, ...bounds(span), group_by: 'probe_cc', time_grain: 'all', witness: false, limit: 2 };
  return (
    <Loaded load={() => get<Cells>('cells', query)}>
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
              <Heatmap title={`Countries${narrowing(filter)}`} by="probe_cc" filter={filter} span={span} top={30} />
            </Section>
          )}
          <Section title="Sites and apps over time">
            <Heatmap title={`Sites and apps${narrowing(filter)}`} by="target" filter={filter} span={span} top={30} />
          </Section>
        </>
      )}
    </Loaded>
  );
}

export function NetworkPage({ name: probe_asn }: { readonly name: string }): JSX.Element {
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

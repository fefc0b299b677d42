import type { JSX } from 'preact';
import { countryCodes } from '../../functions/platform/countries.js';
import { CENSORSHIP_KINDS } from '../../rules/event-kinds.js';
import { apiHref, type Events, get, parameter } from '../api.js';
import { EventList } from '../parts/events.js';
import { DateField, Filters, Pager, Select } from '../parts/forms.js';
import { Empty, Heading } from '../parts/layout.js';
import { Loaded } from '../parts/loaded.js';
import { CATEGORY_WORDS, countryName, KIND_WORDS } from '../words.js';

const byText = (a: readonly string[], b: readonly string[]): number => (a[1] ?? '').localeCompare(b[1] ?? '');

/** Every country that has a name today, and the other codes that are on the page. */
function countryOptions(others: readonly string[]): [string, string][] {
  return [...new Set([...countryCodes(), ...others])]
    .map((code): [string, string] => [code, countryName(code)])
    .sort(byText);
}

export function EventsPage(): JSX.Element {
  const [category, kind, since, until] = ['category', 'kind', 'since', 'until'].map(parameter);
  const probe_cc = parameter('probe_cc')?.toUpperCase();
  const kinds = kind === 'all' ? [] : (kind ?? CENSORSHIP_KINDS);
  const load = (): Promise<Events> =>
    get('events', { probe_cc, category, kind: kinds, since, until, limit: 30, offset: parameter('offset') });
  const isFiltered = [probe_cc, category, kind, since, until].some(Boolean);
  return (
    <>
      <Heading title="Censorship events">
        <p class="lede">Blocks and shutdowns seen by OONI’s volunteers, each with the measurements behind it.</p>
      </Heading>
      <Loaded load={load}>
        {({ results, metadata }) => (
          <>
            <Filters>
              <Select
                label="Country"
                name="probe_cc"
                value={probe_cc}
                options={[
                  ['', 'All'],
                  ...countryOptions([...results.map((event) => event.probe_cc), ...(probe_cc ? [probe_cc] : [])]),
                ]}
              />
              <Select
                label="Category"
                name="category"
                value={category}
                options={[['', 'All'], ...Object.entries(CATEGORY_WORDS).sort(byText)]}
              />
              <Select
                label="Kind"
                name="kind"
                value={kind}
                options={[['', 'Blocks and shutdowns'], ['all', 'Everything'], ...Object.entries(KIND_WORDS)]}
              />
              <DateField label="From" name="since" value={since} />
              <DateField label="Before" name="until" value={until} />
            </Filters>
            {results.length > 0 ? (
              <EventList events={results} />
            ) : isFiltered ? (
              <Empty>
                No event matches. That may also mean that too little was measured. <a href="/">Clear the filters</a>
              </Empty>
            ) : (
              <Empty>
                No block or shutdown has been found. Detection needs a few days of measurements: see{' '}
                <a href="/operations">what has been processed</a>, or browse <a href="/countries">by country</a>.
              </Empty>
            )}
            <Pager {...metadata} />
            <p class="note">
              Follow {probe_cc ? countryName(probe_cc) : 'all countries'} by{' '}
              <a href={apiHref('feed.atom', { probe_cc })}>Atom feed</a>.{' '}
              {!kind && (
                <>
                  Outages and probe faults that only look like blocking are under <a href="/?kind=all">Everything</a>.
                </>
              )}
            </p>
          </>
        )}
      </Loaded>
    </>
  );
}

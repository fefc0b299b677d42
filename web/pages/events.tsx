import type { JSX } from 'preact';
import { feedOfPage } from '../../functions/queries/links.js';
import { CENSORSHIP_KINDS, isGoingOn } from '../../rules/event-kinds.js';
import { type Events, get, parameter, parameters, type Query, withParameters } from '../api.js';
import { MOST_ROWS } from '../parts/downloads.js';
import { EventList } from '../parts/events.js';
import { byText, CountrySelect, Filters, Pager, Select, TextField } from '../parts/forms.js';
import { Empty, Heading } from '../parts/layout.js';
import { Loaded } from '../parts/loaded.js';
import { NothingHere, UnlessEmpty } from '../parts/ranged.js';
import { bounds, chosenEnds, writtenEnds } from '../period.js';
import { CATEGORY_WORDS, KIND_WORDS } from '../words.js';

const PAGE = 30;

function filterOf(): Query {
  const given = parameters('probe_cc', 'category', 'kind', 'status', 'target', 'probe_asn');
  return {
    ...given,
    kind: parameter('kind') === 'all' ? [] : (given.kind ?? CENSORSHIP_KINDS),
    ...bounds(chosenEnds()),
  };
}

async function loadEvents(): Promise<Events> {
  if (parameter('status') !== 'ongoing')
    return get('events', { ...filterOf(), limit: PAGE, offset: parameter('offset') });
  // To the API, ongoing is all that has not ended.
  const { results, metadata } = await get<Events>('events', { ...filterOf(), limit: MOST_ROWS });
  return { metadata, results: results.filter(isGoingOn) };
}

function NoEvents(): JSX.Element {
  if (location.search !== '')
    return (
      <NothingHere of={{ probe_cc: parameters('probe_cc').probe_cc?.[0] }}>
        No event matches, perhaps because too little was measured. <a href="/">Clear the filters</a>.
      </NothingHere>
    );
  return (
    <UnlessEmpty>
      <Empty>
        No block or shutdown has been found. Detection needs a few days of measurements: see{' '}
        <a href="/operations">what has been processed</a>, or browse <a href="/countries">by country</a>.
      </Empty>
    </UnlessEmpty>
  );
}

export function EventsPage(): JSX.Element {
  return (
    <>
      <Heading title="Censorship events">
        <p class="lede">Blocks and shutdowns seen by OONI’s volunteers, each with the measurements behind it.</p>
      </Heading>
      <Filters span={writtenEnds()}>
        <CountrySelect />
        <TextField label="Site or app" name="target" hint="All" />
        <Select
          label="Category"
          name="category"
          options={[['', 'All'], ...Object.entries(CATEGORY_WORDS).sort(byText)]}
        />
        <Select
          label="Kind"
          name="kind"
          options={[['', 'Blocks and shutdowns'], ['all', 'Everything'], ...Object.entries(KIND_WORDS)]}
        />
        <Select
          label="State"
          name="status"
          options={[
            ['', 'All'],
            ['ongoing', 'Going on'],
            ['ended', 'Ended'],
            ['retracted', 'Retracted'],
          ]}
        />
      </Filters>
      <Loaded load={loadEvents}>
        {({ results, metadata }) => (
          <>
            {results.length > 0 ? <EventList events={results} /> : <NoEvents />}
            <Pager {...metadata} />
            <p class="note">
              Follow these events by <a href={feedOfPage(new URL(location.href))}>Atom feed</a>.{' '}
              {!parameter('kind') && (
                <>
                  Outages and probe faults that only look like blocking are under{' '}
                  <a href={withParameters({ kind: 'all', offset: undefined })}>Everything</a>.
                </>
              )}
            </p>
          </>
        )}
      </Loaded>
    </>
  );
}

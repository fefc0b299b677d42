import type { JSX } from 'preact';
import { feedOfPage, filterOfPage } from '../../functions/queries/links.js';
import { type Events, get, parameter, parameters, withParameters } from '../api.js';
import { EventList } from '../parts/events.js';
import { byText, CountrySelect, Filters, Pager, Select, TextField } from '../parts/forms.js';
import { Empty, Heading } from '../parts/layout.js';
import { Loaded } from '../parts/loaded.js';
import { NothingHere, UnlessEmpty } from '../parts/ranged.js';
import { chosenEnds, writtenEnds } from '../period.js';
import { CATEGORY_WORDS, KIND_WORDS } from '../words.js';

const PAGE = 30;

async function loadEvents(): Promise<Events> {
  // It has plainer words than the API for a wrong date.
  chosenEnds();
  return get('events', {
    ...filterOfPage(new URL(location.href)),
    narrow: true,
    limit: PAGE,
    offset: parameter('offset'),
  });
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
        {!parameter('kind') && (
          <p class="note">
            Outages and faults that only look like blocking are listed too, in grey.{' '}
            <a href={withParameters({ kind: 'censorship', offset: undefined })}>Show only blocks and shutdowns</a>
          </p>
        )}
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
          options={[
            ['', 'All but suspected'],
            ['censorship', 'Blocks and shutdowns'],
            ...Object.entries(KIND_WORDS),
            ['all', 'Everything'],
          ]}
        />
        <Select
          label="State"
          name="status"
          options={[
            ['', 'All'],
            ['active', 'Going on'],
            ['unmeasured', 'Not measured lately'],
            ['ongoing', 'Not ended'],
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
              Follow these events by <a href={feedOfPage(new URL(location.href))}>Atom feed</a>.
            </p>
          </>
        )}
      </Loaded>
    </>
  );
}

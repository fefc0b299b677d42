import type { JSX } from 'preact';
import { feedOfPage, filterOfPage } from '../../functions/queries/links.js';
import { MARK_CHOICES, markWords, storedMark } from '../../rules/marks.js';
import { get, parameter, type Reply, withParameters } from '../api.js';
import type { MenuEntry } from '../page.js';
import { EventList, NoEvents } from '../parts/events.js';
import { CategorySelect, CountrySelect, Filters, NetworkField, Pager, Select, TextField } from '../parts/forms.js';
import { Empty, Heading } from '../parts/layout.js';
import { Loaded } from '../parts/loaded.js';
import { ResolvedSiteNames } from '../parts/names.js';
import { UnlessEmpty } from '../parts/ranged.js';
import { validRangeInUrl, rangeInUrl } from '../period.js';
import { KIND_WORDS } from '../words.js';

export const menu: MenuEntry = { title: 'Events', position: 10 };

const PAGE = 30;

async function loadEvents(): Promise<Reply<'events'>> {
  // This throws on an invalid date, with a clearer message than the API's.
  validRangeInUrl();
  return get('events', {
    ...filterOfPage(new URL(location.href)),
    narrow: true,
    limit: PAGE,
    offset: parameter('offset'),
  });
}

function Nothing(): JSX.Element {
  if (parameter('offset')) return <Empty>The list ends before here.</Empty>;
  if (location.search !== '')
    return (
      <UnlessEmpty>
        <NoEvents filter={filterOfPage(new URL(location.href))}>
          No event matches. That does not show that nothing was blocked: it takes repeated measurements.{' '}
          <a href="/">Clear the filters</a>
        </NoEvents>
      </UnlessEmpty>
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

export default function EventsPage(): JSX.Element {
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
      <Filters span={rangeInUrl()}>
        <CountrySelect />
        <TextField label="Site or app" name="target" hint="All" />
        <NetworkField />
        <CategorySelect />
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
        <Select
          label="Review"
          name="mark"
          options={[['', 'All'], ...MARK_CHOICES.map((mark) => [mark, markWords(storedMark(mark))] as const)]}
        />
      </Filters>
      <ResolvedSiteNames field="target" />
      <Loaded load={loadEvents}>
        {({ results, metadata }) => (
          <>
            {results.length > 0 ? <EventList events={results} /> : <Nothing />}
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

import type { JSX } from 'preact';
import { LEAST_SITES } from '../../rules/candidates.js';
import { get, linkTo, parameter, type Reply, withParameters } from '../api.js';
import type { MenuEntry } from '../page.js';
import { CountrySelect, Select } from '../parts/forms.js';
import { Empty, Facts, Heading } from '../parts/layout.js';
import { Loaded } from '../parts/loaded.js';
import { Ranged } from '../parts/ranged.js';
import { bounds, DAY, latestSpan, type Span } from '../period.js';
import { clipped, counted, countryName, readableTitle, shortList } from '../words.js';

export const menu: MenuEntry = { title: 'Blockpages', position: 60 };

const PAGE = 25;
const DAYS = 7;

const KINDS = {
  page: ['Page', 'Status'],
  redirect: ['Redirect to', 'Address'],
  address: ['DNS answer', 'Owner'],
  certificate: ['Certificate', 'Subject'],
} as const;

const FIELDS = (
  <>
    <CountrySelect />
    <Select
      label="List"
      name="all"
      options={[
        ['', 'Unexplained'],
        ['true', 'Also known and harmless'],
      ]}
    />
  </>
);

function Entry(candidate: Reply<'candidates'>['results'][number]): JSX.Element {
  const { probe_cc, kind, value, detail, n_sites, n_networks, n_measurements, sites, witnesses, label, row } =
    candidate;
  const [name, detailName] = KINDS[kind];
  const examples = witnesses.map((uid, index) => <a href={linkTo('measurements', uid)}>{sites[index]}</a>);
  return (
    <section>
      <h2>
        {name}: {clipped(kind === 'page' ? readableTitle(value) : value, 100)}
      </h2>
      <p>
        Seen in {countryName(probe_cc)} for {counted(n_sites, 'unrelated site')} on {counted(n_networks, 'network')}, in{' '}
        {counted(n_measurements, 'measurement')}. {label && <strong>It is {label}.</strong>}
      </p>
      <Facts
        items={{
          [detailName]: detail,
          'Among the sites': shortList(sites.slice(0, 5), 5),
          'Measurements to read': <span class="links">{examples}</span>,
        }}
      />
      {row && <pre aria-label="Its row for the fingerprints">{row}</pre>}
      {!row && !label && <p class="note">A fingerprint cannot describe this. Take a phrase from one of its pages.</p>}
    </section>
  );
}

export default function CandidatesPage(): JSX.Element {
  const probe_cc = parameter('probe_cc');
  const fallback = (): Promise<Span | undefined> =>
    latestSpan({ probe_cc }).then((span) => span && { ...span, from: Math.max(span.from, span.to - DAYS * DAY) });
  const query = { probe_cc, all: parameter('all'), offset: parameter('offset'), limit: PAGE };
  return (
    <>
      <Heading title="Unknown blockpages">
        <p class="lede">
          Pages, redirects, addresses and certificates that at least {LEAST_SITES} unrelated sites share within a
          country, and that a test from outside did not see.
        </p>
        <p class="note">
          Each comes with a row in the format of ooni/blocking-fingerprints. Read its measurements first: a fingerprint
          makes them count as certainly blocked.
        </p>
        <p class="note">
          To add one, an operator saves its row as <code>row.csv</code> and runs these. The first keeps the other local
          fingerprints, and the second judges earlier measurements again. With an embedded database, stop this server
          first and give both its <code>--data</code>.
        </p>
        <pre aria-label="Commands">{'oonipipe reference add row.csv\noonipipe rescore --fingerprints current'}</pre>
      </Heading>
      <Ranged fallback={fallback} fields={FIELDS} none={<Empty>No measurement from there has been judged.</Empty>}>
        {(span) => (
          <Loaded load={() => get('candidates', { ...query, ...bounds(span) })}>
            {({ results, metadata: { offset, next_url } }) => (
              <>
                {results.length === 0 && <Empty>There is no candidate on these days.</Empty>}
                {results.map((candidate) => (
                  <Entry {...candidate} />
                ))}
                <p class="downloads">
                  {offset > 0 && <a href={withParameters({ offset: Math.max(0, offset - PAGE) })}>← Previous</a>}
                  {next_url && <a href={withParameters({ offset: offset + PAGE })}>Next →</a>}
                </p>
              </>
            )}
          </Loaded>
        )}
      </Ranged>
    </>
  );
}

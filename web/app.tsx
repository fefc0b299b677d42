import { type JSX, render } from 'preact';
import { countryCodeOf } from '../functions/platform/countries.js';
import { splitList } from '../functions/queries/typed-names.js';
import { linkTo, parameter, withParameters } from './api.js';
import { ApiDocs } from './pages/api-docs.js';
import { CandidatesPage } from './pages/candidates.js';
import { CountryList, CountryPage } from './pages/country.js';
import { EventPage } from './pages/event.js';
import { EventsPage } from './pages/events.js';
import { MeasurementPage } from './pages/measurement.js';
import { MeasurementList } from './pages/measurements.js';
import { NetworkList, NetworkPage } from './pages/network.js';
import { OperationsPage } from './pages/operations.js';
import { ReviewPage } from './pages/review.js';
import { SignedIn, SignInPage } from './pages/sign-in.js';
import { SitePage, SiteSearch } from './pages/site.js';
import { Glossary } from './parts/glossary.js';
import { Empty, Heading } from './parts/layout.js';
import { keepPlace } from './place.js';
import { SIGN_IN, takeLinkToken } from './session.js';

const NAVIGATION = {
  '': 'Events',
  countries: 'Countries',
  networks: 'Networks',
  sites: 'Sites',
  measurements: 'Measurements',
  candidates: 'Blockpages',
  operations: 'Operations',
  docs: 'API',
  ...(SIGN_IN.method !== 'none' && { review: 'Review' }),
};

function decoded(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}

function pageOf(section: string, name: string): JSX.Element {
  if (section === '') return <EventsPage />;
  if (section === 'events') return name ? <EventPage id={name} /> : <EventsPage />;
  if (section === 'countries') return name ? <CountryPage probe_cc={name} /> : <CountryList />;
  if (section === 'networks') return name ? <NetworkPage name={name} /> : <NetworkList />;
  if (section === 'sites') return name ? <SitePage name={name} /> : <SiteSearch />;
  if (section === 'measurements') return name ? <MeasurementPage uid={name} /> : <MeasurementList />;
  if (section === 'candidates') return <CandidatesPage />;
  if (section === 'operations') return <OperationsPage />;
  if (section === 'review') return <ReviewPage />;
  if (section === 'docs') return <ApiDocs />;
  return (
    <>
      <Heading title="Not found" />
      <Empty>
        There is no page at this address. <a href="/">See all events</a>
      </Empty>
    </>
  );
}

function guardedPageOf(section: string, name: string): JSX.Element {
  if (section === 'sign-in') return <SignInPage />;
  if (!SIGN_IN.is_private) return pageOf(section, name);
  return <SignedIn reason="This site is private.">{() => pageOf(section, name)}</SignedIn>;
}

/** Puts a country's code in the address, in place of a name or an alias. */
function nameCountryByCode(): void {
  const [, section, name] = location.pathname.split('/').map(decoded);
  if (section === 'countries' && name)
    history.replaceState(null, '', linkTo(section, countryCodeOf(name)) + location.search);
  if (parameter('probe_cc'))
    history.replaceState(
      null,
      '',
      withParameters({
        probe_cc: new URLSearchParams(location.search).getAll('probe_cc').flatMap(splitList).map(countryCodeOf),
      }),
    );
}

function App(): JSX.Element {
  const [, section = '', name = ''] = location.pathname.split('/').map(decoded);
  return (
    <>
      <header class="masthead">
        <a class="skip" href="#main">
          Skip to content
        </a>
        <a class="brand" href="/">
          oonipipe
        </a>
        <nav aria-label="Sections">
          {Object.entries(NAVIGATION).map(([path, text]) => (
            <a href={`/${path}`} aria-current={path === section && !name ? 'page' : undefined}>
              {text}
            </a>
          ))}
        </nav>
        <form action="/sites" role="search" aria-label="Sites">
          <input type="search" name="q" aria-label="Search for a site or app" placeholder="Search a site or app" />
        </form>
      </header>
      <main id="main">{guardedPageOf(section, name)}</main>
      <footer>
        Measurements by <a href="https://ooni.org/">OONI</a> and its volunteers. Categories from Citizen Lab’s test
        lists. Judgments are made by rules, and can be wrong: read the measurements before you publish. Times are UTC.
        <Glossary />
      </footer>
    </>
  );
}

takeLinkToken();
nameCountryByCode();
keepPlace();
render(<App />, document.getElementById('app') ?? document.body);

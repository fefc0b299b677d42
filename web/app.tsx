import { type JSX, render } from 'preact';
import { HOME_PAGE, pageNameOf } from '../functions/api/page-names.js';
import { countryCodeOf } from '../functions/platform/countries.js';
import { SIGN_IN_PAGE } from '../functions/platform/sign-in.js';
import { splitList } from '../functions/queries/typed-names.js';
import { linkTo, parameter, withParameters } from './api.js';
import type { MenuEntry, Page } from './page.js';
import { Glossary } from './parts/glossary.js';
import { Empty, Heading } from './parts/layout.js';
import { SignedIn } from './parts/sign-in.js';
import { restoreViewState } from './view-state.js';
import { SIGN_IN, takeLinkToken } from './session.js';

/** The files in `pages`, by their name without its extension. */
type Pages = ReadonlyMap<string, Page>;

function menuOf(pages: Pages): (MenuEntry & { section: string })[] {
  return [...pages]
    .flatMap(([name, { menu }]) => (menu ? { ...menu, section: name === HOME_PAGE ? '' : name } : []))
    .filter(({ needsSignIn }) => !needsSignIn || SIGN_IN.method !== 'none')
    .sort((a, b) => a.position - b.position);
}

function decoded(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}

function NotFound(): JSX.Element {
  return (
    <>
      <Heading title="Not found" />
      <Empty>
        There is no page at this address. <a href="/">See all events</a>
      </Empty>
    </>
  );
}

/** Puts a country's code in the address, in place of a name or an alias. */
function normalizeCountryInUrl(): void {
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

function App({ pages }: { readonly pages: Pages }): JSX.Element {
  const [, section = '', name = ''] = location.pathname.split('/').map(decoded);
  const Shown = pages.get(pageNameOf(section, name))?.default ?? NotFound;
  const page = <Shown name={name} />;
  const isGuarded = SIGN_IN.is_private && `/${section}` !== SIGN_IN_PAGE;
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
          {menuOf(pages).map(({ section: path, title }) => (
            <a href={`/${path}`} aria-current={path === section && !name ? 'page' : undefined}>
              {title}
            </a>
          ))}
        </nav>
        <form action="/sites" role="search" aria-label="Sites">
          <input type="search" name="q" aria-label="Search for a site or app" placeholder="Search a site or app" />
        </form>
      </header>
      <main id="main">{isGuarded ? <SignedIn reason="This site is private.">{() => page}</SignedIn> : page}</main>
      <footer>
        Measurements by <a href="https://ooni.org/">OONI</a> and its volunteers. Categories from Citizen Lab’s test
        lists. Judgments are made by rules, and can be wrong: read the measurements before you publish. Times are UTC.
        <Glossary />
      </footer>
    </>
  );
}

/** The entry point that `scripts/build.ts` generates calls this. */
export function start(pages: Pages): void {
  takeLinkToken();
  normalizeCountryInUrl();
  restoreViewState();
  render(<App pages={pages} />, document.getElementById('app') ?? document.body);
}

import { html } from 'hono/html';
import type { TimeRange } from '../../platform/time.js';
import { placeName, shortList } from '../../queries/claims/format.js';
import { countryName } from '../../platform/countries.js';
import { documentOf, type Markup } from './style.js';

/** The first page of the reports of several countries, each of which is in a folder named by its code. */
export function overviewPage(range: TimeRange, leads: ReadonlyMap<string, string>): Markup {
  const title = `Internet censorship in ${shortList([...leads.keys()].map(placeName))}`;
  const sections = [...leads].map(
    ([probe_cc, lead]) =>
      html`<h2><a href="${probe_cc}/index.html">${countryName(probe_cc)}</a></h2>
        <p>${lead}</p>`,
  );
  return documentOf({ kicker: 'Country reports', title, range }, sections);
}

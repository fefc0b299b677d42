import { html, raw } from 'hono/html';
import type { TimeRange } from '../../platform/time.js';
import { periodName, placeName, shortList } from '../../queries/claims/format.js';
import { countryName } from '../../platform/countries.js';
import { type Markup, STYLE } from './style.js';

/** The first page of the reports of several countries, each of which is in a folder named by its code. */
export function overviewPage(range: TimeRange, leads: ReadonlyMap<string, string>): Markup {
  const title = `Internet censorship in ${shortList([...leads.keys()].map(placeName))}`;
  const sections = [...leads].map(
    ([probe_cc, lead]) =>
      html`<h2><a href="${probe_cc}/index.html">${countryName(probe_cc)}</a></h2>
        <p>${lead}</p>`,
  );
  // prettier-ignore
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}, ${periodName(range)}</title>
<style>${raw(STYLE)}</style>
</head>
<body>
<main>
<header><p class="kicker">Country reports</p><h1>${title}</h1><p class="period">${periodName(range)}</p></header>
${sections}
</main>
</body>
</html>
`;
}

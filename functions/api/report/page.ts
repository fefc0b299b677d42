import { html, raw } from 'hono/html';
import { packageVersion } from '../../platform/assets.js';
import { outsideLinksOf } from '../../queries/claims/event.js';
import { counted, number, periodName, placeName } from '../../queries/claims/format.js';
import { type Content, DETAILED_STORIES } from './content.js';
import { coverageOf, headlineOf, leadOf, limitsOf, paragraphsOf } from './prose.js';
import { documentOf, type Markup } from './style.js';
import {
  accusedTable,
  appTable,
  blockedTable,
  categoryTable,
  methodTable,
  networkTable,
  productTable,
  witnessTable,
} from './tables.js';

/** Builds the URLs of the report's other files and of example measurements. */
export interface Links {
  file(name: string): string;
  witness(uid: string): string;
}

const section = (title: string, body: unknown, note = ''): Markup =>
  html`<section>
    <h2>${title}</h2>
    ${note && html`<p class="note">${note}</p>`}${body}
  </section>`;

/** The report has no script, so each chart is drawn at two widths and CSS shows the one that fits. */
async function chart(name: 'timeline' | 'checksChart', content: Content): Promise<Awaited<Markup>> {
  const { [name]: draw, WIDTHS } = await import('./charts.js');
  // The DOM that drew it has escaped its text.
  return html`<figure>
    <div class="wide">${raw(draw(content))}</div>
    <div class="phone">${raw(draw(content, WIDTHS.phone))}</div>
  </figure>`;
}

function figures({ total, by, n_distinct }: Content): Markup | '' {
  if (!total) return '';
  const { n_sites, n_sites_blocked, n_sites_slowed, n_sites_accused, n_networks_blocked } = total;
  const sites = (count: number): string => (count === 1 ? 'site or app' : 'sites and apps');
  // A large zero would say that nothing is blocked, which thin data cannot show.
  const found: [number, string][] =
    n_sites_blocked > 0
      ? [
          [
            n_sites_blocked,
            `${n_sites > 1 ? `of ${number(n_sites)} ` : ''}${sites(n_sites)} blocked, wholly or in part`,
          ],
          ...(n_sites_slowed > 0 ? [[n_sites_slowed, 'more slowed'] as [number, string]] : []),
          [n_networks_blocked, `of ${counted(by.network.length, 'network')} with a block`],
        ]
      : [
          [n_sites, `${sites(n_sites)} tested`],
          [n_sites_accused, 'with signs of interference'],
        ];
  const items = [...found, [n_distinct, n_distinct === 1 ? 'measurement' : 'measurements'] as const];
  return html`<ul class="figures">
    ${items.map(([count, label]) => html`<li><b>${number(count)}</b> ${label}</li>`)}
  </ul>`;
}

function findings(content: Content): Markup {
  const { stories } = content;
  const detailed = stories.slice(0, DETAILED_STORIES).map(
    (story) =>
      html`<div class="together">
        <h3>${headlineOf(story)}</h3>
        ${paragraphsOf(content, story).map((text) => html`<p>${text}</p>`)}
        ${outsideLinksOf(story.event).map(({ label, url }) => html`<p class="note"><a href="${url}">${label}</a></p>`)}
      </div>`,
  );
  const more = stories.length - detailed.length;
  return html`${detailed}${more > 0 ? html`<p>The tables below and blocks.csv also cover ${counted(more, 'further case')}.</p>` : ''}
  ${chart('timeline', content)}`;
}

function tables(content: Content): Markup {
  const { total, by } = content;
  const whole = 'Checks are those of the whole period and of all networks, with a block or without.';
  const leads =
    'A single failure can be chance, or a fault of the network. Do not report these as blocked without more evidence.';
  return html`${total?.n_blocks ? section('What was blocked', blockedTable(content), whole) : ''}
  ${!total?.n_blocks && by.target.length > 0 ? section('Targets with signs of interference', accusedTable(content), leads) : ''}
  ${section('By category', categoryTable(content), 'Categories are those of Citizen Lab’s test lists (CC BY-NC-SA 4.0). A site in several is counted in each. “Sites” include apps.')}
  ${section('By network', networkTable(content), 'A network is one operator’s autonomous system (AS). One with few checks may have blocked more than can be shown.')}
  ${by.mechanism.length > 0 ? section(total?.n_blocks ? 'Methods of blocking' : 'How checks failed', methodTable(content), 'How the checks with signs of interference failed. A block is counted under its commonest method.') : ''}
  ${by.product.length > 0 ? section('Filtering products', productTable(content), 'As named by a known fingerprint or a certificate. An office, a school or the volunteer may run one, and not only the network’s operator.') : ''}`;
}

function method(content: Content, links: Links, title: string): Markup {
  const { range, citation, test_lists } = content;
  const versions = `Test lists ${test_lists || 'none'}. oonipipe ${packageVersion()}.`;
  return html`<p>
      Volunteers run OONI Probe, which tries to reach sites and apps. A <b>check</b> is the verdict on one site, or one
      part of an app, in one measurement. It shows <b>signs of interference</b> if it met a known blockpage, or failed
      where success was expected, as when a test from outside the country worked. A site counts as <b>blocked</b> on a
      network only when such failures are repeated and nothing else explains them. A site that only failed along with
      others, too seldom to show that, is listed as <b>inferred</b> and not counted. An <b>observer</b> is one probe or,
      if it sends no identifier, one test run. The data shows what happened to connections, and not who ordered it or
      why.
    </p>
    <p>Cite this report as:</p>
    <blockquote>“${title}, ${periodName(range)}”. ${citation} ${versions}</blockquote>
    <p class="note screen">
      Downloads: <a href="${links.file('blocks.csv')}">blocks.csv</a>, with a row for each target and network,
      <a href="${links.file('timeline.svg')}">timeline.svg</a> and <a href="${links.file('checks.svg')}">checks.svg</a>.
    </p>`;
}

/** The report as one file that needs no other. The template escapes every value. */
export function reportPage(content: Content, links: Links): Markup {
  const { probe_cc, range, total, stories, evidence } = content;
  const title = `Internet censorship in ${placeName(probe_cc)}`;
  const limits = html`<ul>
      ${limitsOf(content).map((line) => html`<li>${line}</li>`)}
    </ul>
    ${total ? chart('checksChart', content) : ''}`;
  const witnesses = evidence.map((each) => witnessTable(content, each, links.witness));
  const kicker = `Country report${/^X[A-JL-Z]$/.test(probe_cc) ? ': synthetic data, of no real country' : ''}`;
  // prettier-ignore
  return documentOf({ kicker, title, range }, html`<p class="lead">${leadOf(content)}</p>
${stories.length > 0 ? html`<p>${coverageOf(content)}</p>` : ''}
${figures(content)}
${stories.length > 0 ? section('Findings', findings(content)) : ''}
${total ? tables(content) : ''}
${section('Apps and circumvention tools', appTable(content))}
${section('What was and was not measured', limits)}
${evidence.length > 0 ? section('Evidence', witnesses, 'For each finding, measurements of one target on one network, which anybody can inspect.') : ''}
${section('Method and citation', method(content, links, title))}`);
}

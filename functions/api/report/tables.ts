import { sumBy } from 'es-toolkit';
import { html } from 'hono/html';
import { describeMechanism } from '../../../rules/mechanisms.js';
import { APP_SERVICES } from '../../../rules/services.js';
import { describeSite, describeSpan } from '../../queries/claims/findings.js';
import {
  APP_NAMES,
  capitalised,
  clock,
  counted,
  number,
  share,
  shortDate,
  shortList,
  siteName,
} from '../../queries/claims/format.js';
import type { Finding } from '../findings.js';
import { type Content, type Evidence, networkOf } from './content.js';
import type { Markup } from './style.js';
import { headlineOf } from './prose.js';

/** A longer table says how many rows it left out, and how to get them. */
const MAX_ROWS = { sites: 100, networks: 10 };
const MAIN_METHOD_SHARE = 0.05;

type Counts = Pick<Finding, 'n_measurements' | 'n_accused'>;

const VERDICT_WORDS: Readonly<Record<string, string>> = {
  blocked: 'Blocked',
  likely_blocked: 'Likely blocked',
  impaired: 'Impaired',
  ok: 'Worked',
};

/** Columns from `firstNumber` on are figures. */
function table(head: readonly string[], rows: readonly (readonly unknown[])[], firstNumber = 1): Markup {
  const kind = (index: number): string => (index >= firstNumber ? 'n' : 't');
  // prettier-ignore
  return html`<div class="scroll"><table>
<thead><tr>${head.map((name, index) => html`<th scope="col" class="${kind(index)}">${name}</th>`)}</tr></thead>
<tbody>${rows.map((row) => html`<tr>${row.map((cell, index) => html`<td class="${kind(index)}">${cell}</td>`)}</tr>\n`)}</tbody>
</table></div>`;
}

function cutNote({ probe_cc }: Content, total: number, shown: number, by: string): Markup | '' {
  if (total <= shown) return '';
  return html`<p class="note">
    The first ${shown} of ${number(total)}. <code>oonipipe findings ${probe_cc} --by ${by}</code> lists them all.
  </p>`;
}

const CHECKS = ['Checks', 'Signs of interference', 'Share'];
const checksOf = ({ n_measurements, n_accused }: Counts): string[] => [
  number(n_measurements),
  number(n_accused),
  share(n_accused, n_measurements),
];
const sitesOf = ({ n_sites, n_sites_blocked }: Finding): unknown[] => [
  number(n_sites),
  n_sites_blocked > 0 ? html`<b>${number(n_sites_blocked)}</b>` : '0',
];

export function categoryTable({ by }: Content): Markup {
  const rows = by.category.map((row) => [row.name, ...sitesOf(row), ...checksOf(row)]);
  return table(['Category', 'Sites tested', 'Sites blocked', ...CHECKS], rows);
}

/**
 * Lists every network with a block, then those with the most signs of interference. One row sums the rest, so that the
 * columns add up.
 */
export function networkTable(content: Content): Markup {
  const { network } = content.by;
  const wanted = Math.max(MAX_ROWS.networks, network.filter(({ n_blocks }) => n_blocks > 0).length);
  const shown = network.length > wanted + 1 ? network.slice(0, wanted) : network;
  const others = network.slice(shown.length);
  const rows = shown.map((row) => [networkOf(content, row.key), ...sitesOf(row), ...checksOf(row)]);
  const sum = (column: keyof Counts): number => sumBy(others, (row) => row[column]);
  const rest = [
    `${others.length} other networks`,
    '',
    '0',
    ...checksOf({ n_measurements: sum('n_measurements'), n_accused: sum('n_accused') }),
  ];
  return table(['Network', 'Sites tested', 'Sites blocked', ...CHECKS], others.length > 0 ? [...rows, rest] : rows);
}

/** If there are blocks, the rare methods that belong to none are summed in one row. */
export function methodTable({ by, total }: Content): Markup {
  const isMain = ({ n_blocks, n_accused }: Finding): boolean =>
    n_blocks > 0 || !total?.n_blocks || n_accused >= MAIN_METHOD_SHARE * total.n_accused;
  const rows = by.mechanism
    .filter(isMain)
    .map(({ key, name, n_sites_blocked, n_networks_blocked, n_accused }) => [
      html`${capitalised(name)} <code>${key}</code>`,
      ...[n_sites_blocked, n_networks_blocked, n_accused].map(number),
    ]);
  const others = by.mechanism.filter((row) => !isMain(row));
  const rest = ['Other, scattered failures', '0', '0', number(sumBy(others, ({ n_accused }) => n_accused))];
  return table(['Method', 'Sites blocked', 'On networks', 'Checks'], others.length > 0 ? [...rows, rest] : rows);
}

export function productTable(content: Content): Markup {
  const rows = content.by.product.map(({ name, asns, n_sites, n_accused }) => [
    name,
    shortList(
      asns.map((asn) => networkOf(content, asn)),
      5,
    ),
    ...[n_sites, n_accused].map(number),
  ]);
  return table(['Product', 'Seen on', 'Sites', 'Checks'], rows, 2);
}

export function blockedTable(content: Content): Markup {
  const blocked = content.by.site.filter(({ n_blocks }) => n_blocks > 0);
  const rows = blocked
    .slice(0, MAX_ROWS.sites)
    .map((row) => [
      shortList(row.inputs) || row.name,
      describeSite(row),
      describeSpan(row),
      number(row.n_networks_blocked),
      ...checksOf(row),
    ]);
  return html`${table(['Site, page or app', 'Finding', 'When', 'On networks', ...CHECKS], rows, 3)}${cutNote(content, blocked.length, rows.length, 'site')}`;
}

export function accusedTable(content: Content): Markup {
  const { target } = content.by;
  const rows = target.slice(0, MAX_ROWS.sites).map((row) => [row.key, ...checksOf(row), number(row.n_confirmed)]);
  return html`${table(['Target', ...CHECKS, 'Certain, as by a known blockpage'], rows)}${cutNote(content, target.length, rows.length, 'target')}`;
}

function stateOf(app: Finding): unknown {
  if (app.n_blocks > 0)
    return html`<b>${describeSite(app)}</b
      >${app.n_networks_blocked > 0 ? ` on ${counted(app.n_networks_blocked, 'network')}` : ''}, ${describeSpan(app)}`;
  return app.n_ok + app.n_accused === 0 ? 'No conclusive check' : 'No block established';
}

export function appTable({ by }: Content): Markup {
  const apps = Object.values(APP_SERVICES).flatMap(({ apps: names }) => names);
  const measured = by.site.filter(({ key }) => apps.includes(key));
  const others = Object.keys(APP_NAMES).filter((app) => !measured.some(({ key }) => key === app));
  const rows = measured.map((app) => [siteName(app.key), stateOf(app), ...checksOf(app)]);
  return html`${rows.length > 0 ? table(['App or tool', 'State', ...CHECKS], rows, 2) : ''}${
    others.length > 0
      ? html`<p>Not measured, so nothing is known of them: ${shortList(others.map(siteName), others.length)}.</p>`
      : ''
  }`;
}

export function witnessTable(
  content: Content,
  { story, witnesses }: Evidence,
  linkTo: (uid: string) => string,
): Markup | '' {
  const [first] = witnesses;
  if (!first) return '';
  const rows = witnesses.map(({ phase, measurement_start_time: time, verdict, mechanism, measurement_uid: uid }) => [
    phase,
    html`<time>${shortDate(time)}, ${clock(time)}</time>`,
    `${VERDICT_WORDS[verdict] ?? verdict}${mechanism && `: ${describeMechanism(mechanism)}`}`,
    html`<a href="${linkTo(uid)}"><code>${uid}</code></a>`,
  ]);
  return html`<div class="together">
    <h3>${headlineOf(story)}</h3>
    <p class="note">${first.target} on ${networkOf(content, first.probe_asn)}</p>
    ${table(['When', 'Time (UTC)', 'Result', 'Measurement'], rows, 4)}
  </div>`;
}

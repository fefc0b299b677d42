// Sentences on the cause of a block: the address or provider, the resolver, the artefacts and the schedule.
import { kindOfEvent } from '../../../rules/event-kinds.js';
import { groupBy } from '../../platform/collections.js';
import type { FoldedBlocksRow } from '../../platform/rows/blocks.js';
import { DAY, fromIso, HOUR, MINUTE } from '../../platform/time.js';
import { capitalised, clock, counted, partOfWhole, sentences, shortList, siteName } from './format.js';
import { type Claimed, hostOf, networksOf } from './subject.js';

const DAY_NAMES = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'];
/** By the local clock. */
const WORKING_HOURS = { from: 6 * HOUR, to: 18 * HOUR };

/** These texts are untrusted, so they are kept on one line and inside their quotation marks. */
const quoted = (text: string): string => `“${text.replace(/\s+/g, ' ').replace(/[“”]/g, '"').trim()}”`;

function hostingOf(event: Claimed): string {
  const { causes, hosts, hosted_sites: hit, sites, spared_sites: spared = [], kind } = event;
  if (hosts.length === 0) return '';
  const which =
    hit.length < sites.length ? shortList(hit.map(siteName)) : hit.length > 1 ? 'all these sites' : 'this site';
  const [they, are] = hit.length > 1 ? ['they', 'are'] : ['it', 'is'];
  // If most sites on a host work, the others were blocked by name.
  const mayBeCollateral = !kindOfEvent(kind).cause && spared.length < hit.length;
  return sentences(
    causes.length > 0 && mayBeCollateral
      ? `The block follows ${hostOf(event)}, which hosts ${which}, so ${they} ${are} probably collateral.`
      : `${capitalised(hostOf(event))} hosts ${which}${mayBeCollateral ? `, so ${they} may be collateral of a block aimed at it` : ''}.`,
    spared.length > 0 && `${counted(spared.length, 'other site')} there went on working: ${shortList(spared)}.`,
  );
}

const DNS_CLAIMS: Partial<Record<string, string>> = {
  isp_resolver: "it is the network's own resolver that does it",
  other_resolvers: 'it keeps to the users of outside resolvers',
  all_resolvers: 'another resolver does not help, which points to tampering on the way',
};

function resolversOf(event: Claimed): string {
  const { dns_scope, n_isp_resolver, n_isp_resolver_failed, n_other_resolver, n_other_resolver_failed } = event;
  const isCensorship = !kindOfEvent(event.kind).cause;
  if (n_isp_resolver + n_other_resolver === 0 || (!isCensorship && dns_scope === '')) return '';
  const [isp, other] = [
    partOfWhole(n_isp_resolver_failed, n_isp_resolver),
    partOfWhole(n_other_resolver_failed, n_other_resolver),
  ];
  const counts =
    n_isp_resolver === 0
      ? `${other} lookups failed through outside resolvers, and nobody tried the network's own`
      : `${isp} lookups failed through the network's own resolver, and ${n_other_resolver === 0 ? 'nobody tried another' : `${other} through others`}`;
  const claim = isCensorship && DNS_CLAIMS[dns_scope];
  return capitalised(`${event.layers.length > 1 ? 'where it is in DNS, ' : ''}${claim ? `${claim}: ` : ''}${counts}.`);
}

function artefactsOf(event: Claimed): string {
  const { forged_addresses, blockpage_titles, certificate_issuers, fingerprints, products } = event;
  const plural = (items: readonly string[], noun: string): string => `${noun}${items.length > 1 ? 's' : ''}`;
  return sentences(
    forged_addresses.length > 0 && `DNS answered with ${shortList(forged_addresses)}.`,
    blockpage_titles.length > 0 && `Visitors were shown a page titled ${shortList(blockpage_titles.map(quoted), 2)}.`,
    certificate_issuers.length > 0 &&
      `The certificate in place of the real one names ${shortList(certificate_issuers.map(quoted), 2)} as its issuer.`,
    fingerprints.length > 0 &&
      `That matches the known ${plural(fingerprints, 'fingerprint')} ${shortList(fingerprints, 2)}.`,
    products.length > 0 &&
      `It bears the marks of ${shortList(products)}, ${products.length > 1 ? 'filtering products' : 'a filtering product'}.`,
  );
}

/** Runs of consecutive hours or weekdays, each as its first and last value. */
function runsOf(values: readonly number[], period: number): [first: number, last: number][] {
  const runs = [...groupBy(values.entries(), ([index, value]) => value - index).values()].map(
    (run): [number, number] => [run[0][1], (run.at(-1) ?? run[0])[1]],
  );
  const [first, last] = [runs[0], runs.at(-1)];
  const wraps = first && last && runs.length > 1 && last[1] + 1 - period === first[0];
  return wraps ? [...runs.slice(1, -1), [last[0], first[1]]] : runs;
}

/** The seconds by which a country's clocks are ahead of UTC, if all of them were so at all these times. */
function offsetOf(probe_cc: string, times: readonly string[]): number | undefined {
  // Node 20 has the accessor, and later releases the method.
  const locale: Intl.Locale & { timeZones?: string[]; getTimeZones?(): string[] | undefined } = new Intl.Locale(
    /^[A-Z]{2}$/.test(probe_cc) ? `und-${probe_cc}` : 'und',
  );
  const names = (locale.getTimeZones?.() ?? locale.timeZones ?? []).flatMap((timeZone) => {
    const format = new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' });
    return times.map((time) => format.format(fromIso(time) * 1000).replace(/.*GMT/, ''));
  });
  if (new Set(names).size !== 1) return undefined;
  const [, sign, hours = 0, minutes = 0] = /(.)(\d\d):(\d\d)/.exec(names[0] ?? '') ?? [];
  return (sign === '+' ? 1 : -1) * (Number(hours) * HOUR + Number(minutes) * MINUTE);
}

const windowsOf = (hours: readonly number[], offset = 0): string =>
  shortList(
    runsOf(hours, 24).map(
      (run) => `${clock(run[0] * HOUR + offset + DAY)}–${clock((run[1] + 1) * HOUR + offset + DAY)}`,
    ),
  );

const weekdaysOf = (days: readonly number[]): string =>
  runsOf(days, 7)
    .map((run) => [...new Set(run)].map((day) => DAY_NAMES[day - 1]).join(' to '))
    .join(', ');

/** Like `04:00–08:00 UTC, Monday to Friday`. */
function scheduleOf({ rhythm_hours, rhythm_days }: Pick<Claimed, 'rhythm_hours' | 'rhythm_days'>, local = ''): string {
  const hours = rhythm_hours.length < 24 ? `${windowsOf(rhythm_hours)} UTC${local}` : 'all day by UTC';
  return rhythm_days.length < 7 ? `${hours}, ${weekdaysOf(rhythm_days)}` : hours;
}

function rhythmOf(event: Claimed): string {
  const { rhythm_hours: hours, rhythm_asns, rhythm_counts, asns } = event;
  if (hours.length === 0) return '';
  const [failed = 0, all = 0, failedOutside = 0, allOutside = 0] = rhythm_counts;
  const offset = hours.length < 24 ? offsetOf(event.probe_cc, [event.started_at, event.last_blocked_at]) : undefined;
  const isWorking = (hour: number): boolean => {
    const start = (hour * HOUR + (offset ?? NaN) + DAY) % DAY;
    return start >= WORKING_HOURS.from && start < WORKING_HOURS.to;
  };
  const schedule = scheduleOf(event, offset ? ` (${windowsOf(hours, offset)} local time)` : '');
  return sentences(
    `${rhythm_asns.length < asns.length ? `On ${networksOf(event, rhythm_asns)} it` : 'It'} kept a schedule: ${schedule}${hours.every(isWorking) ? ', the hours of work, school and exams' : ''}.`,
    `Within it ${partOfWhole(failed, all)} measurements failed, and at other times ${partOfWhole(failedOutside, allOutside)}.`,
  );
}

/** Everything known about the cause, in sentences. Empty if nothing is known. */
export function describeCause(event: Claimed): string {
  const releases = event.kind === 'probe_defect' && event.software_versions.length > 0;
  return sentences(
    releases && `The release is ${shortList(event.software_versions)}.`,
    hostingOf(event),
    resolversOf(event),
    artefactsOf(event),
    rhythmOf(event),
  );
}

const DNS_SCOPES: Partial<Record<string, string>> = {
  isp_resolver: "only the network's own resolver",
  other_resolvers: 'only outside resolvers',
  all_resolvers: 'every resolver',
};

type BlockCause = Pick<
  FoldedBlocksRow,
  | 'cause'
  | 'dns_scope'
  | 'forged_addresses'
  | 'blockpage_titles'
  | 'certificate_issuers'
  | 'fingerprints'
  | 'products'
  | 'rhythm_hours'
  | 'rhythm_days'
> & { readonly is_inferred: boolean };

/** The same of one block, as phrases for a table. */
export function causesOfBlock(block: BlockCause): string[] {
  return [
    block.cause && `hosted at ${block.cause}`,
    DNS_SCOPES[block.dns_scope] ?? '',
    ...block.forged_addresses.map((address) => `answer ${address}`),
    ...block.blockpage_titles.map((title) => `page ${quoted(title)}`),
    ...block.certificate_issuers.map((issuer) => `issuer ${quoted(issuer)}`),
    ...(block.products.length > 0 ? block.products : block.fingerprints.map((name) => `fingerprint ${name}`)),
    block.rhythm_hours.length > 0 ? scheduleOf(block) : '',
    block.is_inferred ? 'inferred from the other sites' : '',
  ].filter(Boolean);
}

// The parts of the statements in sql/analysis that come from the registry.
import { PROBE_DEFECTS } from './probe-defects.js';
import { type AppEndpoint, APPS, POOLS, TUNNEL_PROTOCOLS } from './apps.js';
import { CUT_FAILURES, LOCAL_FAILURES, SUSPENDED_SECONDS, TOOL_FAULTS, TRICKLE_SECONDS } from './failures.js';
import * as pages from './pages.js';
import { REJECTS_GOOD_CERTIFICATES } from './probe-defects.js';
import { listRules, type RuleListing } from './registry.js';
import { EVIDENCE_LEVELS, evidenceOf, type Layer, LAYERS, noDataId, type Registry } from './rule.js';
import { arrayOf, literal } from './sql-text.js';

/** Matches `test hostname protocol port`. */
function patternOf({ test, hostname = '[^ ]*', protocol = '[^ ]*', port }: AppEndpoint & { test: string }): string {
  return `^${test} (?:${hostname}) ${protocol} ${port ?? '[0-9]+'}$`;
}

/** For each observation: the part of an app that it belongs to, if any, and whether that was needed on its day. */
export function appFragments(): Record<string, string> {
  const apps = Object.entries(APPS);
  const endpoints = apps.flatMap(([test, { parts, asn = 0 }]) =>
    Object.entries(parts).flatMap(([part, { needs, endpoints }]) =>
      endpoints.map((endpoint) => ({ ...endpoint, test, asn, needs, target: `${test}/${part}` })),
    ),
  );
  const lookup = (pick: (endpoint: (typeof endpoints)[number]) => string | number): string =>
    `${arrayOf(endpoints.map(pick))}[app_endpoint]`;
  const dayOf = (date: string): number => Date.parse(date) / 1000;
  const outdated = PROBE_DEFECTS.map(
    ({ test_name, lastVersion, since }) =>
      `(test_name = ${literal(test_name)} AND hour >= ${dayOf(since)} AND test_version_parts <= [${lastVersion.split('.').join(', ')}])`,
  );
  return {
    app_patterns: arrayOf(endpoints.map(patternOf)),
    app_target: lookup(({ target }) => target),
    app_is_pool: lookup(({ needs }) => Number(needs === 'any')),
    app_from: lookup(({ from }) => (from ? dayOf(from) : 0)),
    app_until: lookup(({ needs, until }) => (needs === 'none' ? 0 : dayOf(until ?? '2106-01-01'))),
    app_asn: lookup(({ asn }) => asn),
    pool_tests: arrayOf([...new Set(endpoints.filter(({ needs }) => needs === 'any').map(({ test }) => test))]),
    fewest_lost: String(POOLS.fewestLost),
    share_lost: String(POOLS.shareLost),
    share_lost_here: String(POOLS.shareLostHere),
    outage_countries: String(POOLS.outageCountries),
    outage_ratio: String(POOLS.outageRatio),
    tunnel_protocols: arrayOf(TUNNEL_PROTOCOLS),
    app_tests: arrayOf(Object.keys(APPS)),
    app_is_outdated: outdated.join(' OR '),
  };
}

/** The patterns and lists that tell kinds of pages and failures apart. */
export function signFragments(): Record<string, string> {
  const headersBut = (names: readonly string[]): string =>
    `arrayFilter(name -> name NOT IN ${arrayOf(names)}, http_response_header_names)`;
  return {
    title_words: "arrayDistinct(arrayMap(word -> xxHash32(word), tokens(lower(ifNull(http_title, '')))))",
    telling_headers: `arrayMap(name -> xxHash32(name), ${headersBut(pages.COMMON_HEADERS)})`,
    header_set: `cityHash64(${headersBut(pages.FICKLE_HEADERS)})`,
    location_host: `extract(lower(ifNull(http_response_header_location, '')), ${literal('^(?:https?:)?//(?:[^/@]*@)?(\\[[^\\]]*|[^/:?#\\s]*)')})`,
    parked_titles: literal(pages.PARKED_TITLES),
    portal_words: literal(pages.PORTAL_WORDS),
    private_hosts: literal(pages.PRIVATE_HOSTS),
    fake_addresses: literal(pages.FAKE_ADDRESSES),
    rejects_good_certificates: REJECTS_GOOD_CERTIFICATES,
    cdn_servers: literal(pages.CDN_SERVERS),
    cdn_headers: arrayOf(pages.CDN_HEADERS),
    challenge_headers: arrayOf(pages.CHALLENGE_HEADERS),
    challenge_titles: literal(pages.CHALLENGE_TITLES),
    largest_blockpage: String(pages.LARGEST_BLOCKPAGE),
    website_tests: arrayOf(pages.WEBSITE_TESTS),
    local_failures: LOCAL_FAILURES,
    cut_failures: CUT_FAILURES,
    tool_faults: TOOL_FAULTS,
    suspended_seconds: String(SUSPENDED_SECONDS),
    trickle_seconds: String(TRICKLE_SECONDS),
  };
}

/** The ids of every rule that fires on an endpoint. They are sorted, so that the registry's order is not stored. */
export function firedFragments(registry: Registry): Record<string, string> {
  return Object.fromEntries(
    LAYERS.map((layer) => {
      const rules = registry[layer]
        .filter((rule) => evidenceOf(rule) !== 'none')
        .toSorted((a, b) => (a.id < b.id ? -1 : 1));
      const ids = arrayOf(rules.map(({ id }) => id));
      const conditions = rules.map(({ when }) => `toUInt8(${when})`).join(',\n');
      return [`${layer}_fired`, `arrayFilter((id, fired) -> fired, ${ids}, [${conditions}])`];
    }),
  );
}

/** Which rule decides a measurement. A failure that cannot be judged outweighs the layers that worked. */
function severityOf({ verdict, evidence }: RuleListing): number {
  if (evidence !== 'scored') return 0;
  return ['ok', 'insufficient', 'down', 'impaired', 'likely_blocked', 'blocked'].indexOf(verdict) + 1;
}

function byStrength(a: RuleListing, b: RuleListing): number {
  const evidence = EVIDENCE_LEVELS.indexOf(a.evidence) - EVIDENCE_LEVELS.indexOf(b.evidence);
  return evidence || a.blocked - b.blocked || (a.id < b.id ? -1 : Number(a.id > b.id));
}

/** The registry as constant arrays, indexed by a rule's place, and the columns that are worked out for each layer. */
export function weighingFragments(registry: Registry): Record<string, string> {
  const rules = listRules(registry);
  const ranked = rules.toSorted(byStrength);
  const column = (pick: (rule: RuleListing) => string | number): string => arrayOf(rules.map(pick));
  const classes = column((rule) => rule.class);
  const perLayer = (layer: Layer, pick: (rule: RuleListing) => number): string =>
    `w -> ${column((rule) => (rule.layer === layer ? pick(rule) : 0))}[w], winners`;

  function topOf(layer: Layer): string {
    const strengths = `${layer}_strengths`;
    return `arrayMap(${perLayer(layer, (rule) => ranked.indexOf(rule) + 1)}) AS ${strengths},
      indexOf(${strengths}, greatest(1, arrayMax(${strengths}))) AS top_${layer}`;
  }

  function columnsOf(layer: Layer): string[] {
    const top = `top_${layer}`;
    return [
      ...(['blocked', 'down', 'ok'] as const).map((score) => `arrayMax(${perLayer(layer, (rule) => rule[score])})`),
      `if(${top} = 0, '${noDataId(layer)}', ${column(({ id }) => id)}[winners[${top}]])`,
      `nullIf(findings[${top}].failure, '')`,
      `if(${top} = 0, 'unknown', ${classes}[winners[${top}]])`,
      `mechanisms[${top}]`,
    ];
  }

  return {
    website_tests: arrayOf(pages.WEBSITE_TESTS),
    keys: column(({ layer, id }) => `${layer}.${id}`),
    places: column((rule) => rules.indexOf(rule) + 1),
    classes,
    verdicts: column(({ verdict }) => verdict),
    mechanisms: column(({ mechanism }) => mechanism),
    severities: column(severityOf),
    layer_tops: LAYERS.map(topOf).join(',\n'),
    layer_columns: LAYERS.flatMap(columnsOf).join(',\n'),
    layer_names: LAYERS.map(
      (l) => `${l}_blocked, ${l}_down, ${l}_ok, top_${l}_rule_id, top_${l}_failure, ${l}_class, ${l}_mechanism`,
    ).join(', '),
  };
}

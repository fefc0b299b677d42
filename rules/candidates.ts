import { CHALLENGE_TITLES, PARKED_TITLES, PORTAL_WORDS } from './pages.js';

// Classifies a page, redirect, address or certificate that many unrelated sites share and their controls lack.

export const CANDIDATE_KINDS = ['page', 'redirect', 'address', 'certificate'] as const;

/** Two sites may share a hoster by chance. */
export const LEAST_SITES = 3;
/** Seen on this many networks, a fingerprint is proposed for the country, and else for a provider. */
const NATIONAL_NETWORKS = 3;
/** Two pages whose titles cannot be compared are the same if the shorter has this share of the other's length. */
export const SAME_LENGTH = 0.7;

/** Local fingerprints are known by this start of their names, which no upstream row has. */
export const LOCAL_PREFIX = 'local.';

/** The columns of ooni/blocking-fingerprints, in its order. */
export const FINGERPRINT_COLUMNS = [
  'name',
  'scope',
  'other_names',
  'location_found',
  'pattern_type',
  'pattern',
  'confidence_no_fp',
  'expected_countries',
  'source',
  'exp_url',
  'notes',
] as const;

export interface Sight {
  readonly kind: (typeof CANDIDATE_KINDS)[number];
  readonly value: string;
  readonly n_networks: number;
  /** The first and last in the alphabet, between which all the others lie. */
  readonly first_detail: string;
  readonly last_detail: string;
  /** The forged address that all its measurements were given, if there is one. */
  readonly only_address: string;
  readonly met_challenges: number;
  readonly some_title: string;
}

const STOCK_TITLES =
  /^((http )?(error )?\d{3}\b[\s:-]*)?(error|forbidden|not found|bad (gateway|request)|gateway time-?out|service (temporarily )?unavailable|internal server error|unauthorized|authorization required|loading\W*|moved( permanently)?|found|redirecting\W*|welcome to nginx!|it works!?|error: the requested url could not be retrieved|%site%)?$/i;
const PARKING_HOSTS =
  /sedoparking|\/\/sedo\.com|parkingcrew|hugedomains|bodis\.com|afternic|\/\/(www\.)?dan\.com|above\.com/i;
const FOR_SALE = 'available for purchase|buy this domain';
/** They answer each region from other addresses, each of which serves thousands of sites. */
const CDN_OWNERS = /^(akamai|amazon|cloudflare|fastly|google|microsoft|edgecast|incapsula)/i;
const NULL_ADDRESSES = ['0.0.0.0', '127.0.0.1', '::', '::1'];

/** The likelier, harmless explanation. Empty if there is none. */
export function harmlessCause({ kind, value, some_title, first_detail, met_challenges }: Sight): string {
  const says = (pattern: string, text = some_title): boolean => new RegExp(pattern, 'i').test(text);
  if (met_challenges || says(CHALLENGE_TITLES)) return "a CDN's challenge or error page";
  if (says(PARKED_TITLES) || says(FOR_SALE) || PARKING_HOSTS.test(value)) return 'a parking page';
  if (says(PORTAL_WORDS) || (kind === 'redirect' && says(PORTAL_WORDS, first_detail))) return 'a sign-in page';
  if (kind === 'page' && STOCK_TITLES.test(value)) return 'a stock page of a web server';
  if (kind === 'address' && CDN_OWNERS.test(first_detail)) return 'an address of a large CDN';
  return kind === 'address' && NULL_ADDRESSES.includes(value) ? 'a null address, which ad blockers also give' : '';
}

export interface Pattern {
  readonly scope: string;
  readonly location_found: string;
  readonly pattern_type: string;
  readonly pattern: string;
}

/** It has no group or class, so that the matcher can look for its words before it runs the expression. */
function titlePattern(title: string): string {
  const escaped = title.replace(/[\\.^$|()[\]{}*+?]/g, '\\$&');
  return `>\\s*${escaped.replace(/\s{2,}|[^\S ]/g, '\\s+').replaceAll('%site%', '.*')}\\s*</`;
}

function commonStart(first: string, last: string): string {
  const differing = [...first].findIndex((character, index) => character !== [...last][index]);
  // What follows the last slash that they share may be the start of a site's name.
  return differing < 0
    ? first
    : [...first]
        .slice(0, differing)
        .join('')
        .replace(/(?<=\/\/.*\/)[^/]*$/, '');
}

/** The format has no place for a certificate or a body's hash, so those are known by their address or not at all. */
export function patternOf(sight: Sight): Pattern | undefined {
  const { kind, value, first_detail, last_detail, only_address, n_networks } = sight;
  const scope = n_networks >= NATIONAL_NETWORKS ? 'nat' : 'isp';
  if (kind === 'page' && !value.startsWith('sha1:'))
    return { scope, location_found: 'body', pattern_type: 'regexp', pattern: titlePattern(value) };
  if (kind === 'redirect')
    return {
      scope,
      location_found: 'header.location',
      pattern_type: 'prefix',
      pattern: commonStart(first_detail, last_detail),
    };
  const address = kind === 'address' ? value : only_address;
  return address ? { scope, location_found: 'dns', pattern_type: 'full', pattern: address } : undefined;
}

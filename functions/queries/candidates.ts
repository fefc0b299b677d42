import { stringify } from 'csv-stringify/sync';
import { omit, partition, pick } from 'es-toolkit';
import {
  FINGERPRINT_COLUMNS,
  harmlessCause,
  LEAST_SITES,
  LOCAL_PREFIX,
  patternOf,
  type Sight,
} from '../../rules/candidates.js';
import { matchesText } from '../../rules/pattern-match.js';
import { setAsideSql } from '../ledger/set-aside.js';
import { sql } from '../platform/assets.js';
import { setOf } from '../platform/collections.js';
import type { Database } from '../platform/database/database.js';
import { digestOf } from '../platform/digest.js';
import type { FingerprintsDnsSnapshotsRow } from '../platform/rows/reference.js';
import type { TimeRange } from '../platform/time.js';
import { explorerUrl } from './links.js';

/** The default period. A week holds enough of a small country's sessions. */
export const CANDIDATE_DAYS = 7;
const LIMITS = { limit: 500, most: 10, witnesses: 3 };
/** The usual confidence in upstream's files. Someone who has checked the witnesses may raise it. */
const CONFIDENCE = 5;

export type Fingerprint = Omit<FingerprintsDnsSnapshotsRow, 'snapshot_id'>;
type Known = Pick<Fingerprint, 'name' | 'scope' | 'location_found' | 'pattern_type' | 'pattern'>;

export interface Candidate {
  readonly probe_cc: string;
  readonly kind: Sight['kind'];
  readonly value: string;
  readonly detail: string;
  readonly n_sites: number;
  readonly n_networks: number;
  readonly n_measurements: number;
  readonly first_seen_at: string;
  readonly last_seen_at: string;
  readonly sites: readonly string[];
  readonly asns: readonly number[];
  readonly witnesses: readonly string[];
  /** Why it needs no new fingerprint. Empty if it may need one. */
  readonly label: string;
  /** A line of CSV. Empty if it is labelled, or if the format cannot describe it. */
  readonly row: string;
}

type Group = Sight & Omit<Candidate, 'detail' | 'label' | 'row'> & { readonly matched: readonly string[] };

export const FINGERPRINT_HEADER = FINGERPRINT_COLUMNS.join();

/** A line of the files of ooni/blocking-fingerprints. */
export function fingerprintLine(row: Fingerprint): string {
  return stringify([FINGERPRINT_COLUMNS.map((column) => row[column])], { eof: false });
}

/** The current fingerprints that recognise it. Tier 1 matched the pages, but perhaps before a local one was added. */
function recognisedBy({ kind, value, first_detail, only_address, matched }: Group, known: readonly Known[]): Known[] {
  const texts: Partial<Record<string, string>> = {
    page: { body: `<title>${value}</title>`, dns: value.startsWith('sha1:') ? only_address : '' },
    redirect: { 'header.location': first_detail },
    address: { dns: value },
    certificate: { dns: only_address },
  }[kind];
  return known.filter((fingerprint) => {
    const text = texts[fingerprint.location_found];
    return matched.includes(fingerprint.name) || (text && fingerprint.pattern && matchesText(fingerprint, text));
  });
}

function labelOf(group: Group, known: readonly Known[]): string {
  const found = recognisedBy(group, known);
  const names = setOf(found.filter(({ scope }) => scope !== 'fp').map(({ name }) => name));
  if (names.length > 0) return `known as ${names.slice(0, 3).join(', ')}`;
  return harmlessCause(group) || (found[0] ? `a known false positive, ${found[0].name}` : '');
}

function rowOf(group: Group): string {
  const { probe_cc, kind, n_sites, n_networks, first_seen_at, witnesses } = group;
  const pattern = patternOf(group);
  if (!pattern) return '';
  return fingerprintLine({
    ...pattern,
    name: `${LOCAL_PREFIX}${probe_cc.toLowerCase()}_${digestOf(pattern.pattern).slice(0, 8)}`,
    other_names: '',
    confidence_no_fp: CONFIDENCE,
    expected_countries: probe_cc,
    source: 'oonipipe',
    exp_url: witnesses.flatMap((uid) => explorerUrl(uid) ?? [])[0] ?? '',
    notes: `The ${kind} of ${n_sites} unrelated sites on ${n_networks} ${n_networks === 1 ? 'network' : 'networks'} by ${first_seen_at.slice(0, 10)}`,
  });
}

export interface CandidateQuery {
  readonly countries: readonly string[];
  readonly range: TimeRange;
  /** Whether to list those that have a label too, after the others. */
  readonly all: boolean;
  /** Default: all of the 500 most widely shared. */
  readonly limit?: number;
}

/** Artefacts that many unrelated sites of a country share and their controls do not show, the most widely shared first. */
export async function listCandidates(
  db: Database,
  { countries, range, all, limit }: CandidateQuery,
): Promise<Candidate[]> {
  const statement = sql('queries/candidates', { set_aside: setAsideSql() });
  const [groups, known] = await Promise.all([
    db.query<Group>(statement, { countries, ...range, ...LIMITS, least_sites: LEAST_SITES }),
    db.query<Known>(sql('queries/known_fingerprints'), { local: LOCAL_PREFIX }),
  ]);
  const labelled = groups.map((group) => ({ group, label: labelOf(group, known) }));
  const [unexplained, explained] = partition(labelled, ({ label }) => label === '');
  const listed = all ? [...unexplained, ...explained] : unexplained;
  return listed.slice(0, limit).map(({ group, label }) => ({
    ...pick(group, ['probe_cc', 'kind', 'value']),
    detail: group.first_detail,
    ...omit(group, ['first_detail', 'last_detail', 'only_address', 'met_challenges', 'some_title', 'matched']),
    label,
    row: label ? '' : rowOf(group),
  }));
}

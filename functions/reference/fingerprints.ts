import { z } from 'zod';
import { plainly } from '../platform/config.js';
import type { Fingerprint } from '../queries/candidates.js';
import { clipped } from '../queries/words.js';
import { checkFingerprint } from './canaries.js';
import { type CsvRecord, readCsv } from './csv.js';
import { type Candidate, ReferenceRefused, type TableRows } from './revision.js';
import { readRequired, type Source } from './sources.js';

export const LAYERS = ['dns', 'http'] as const;
type Layer = (typeof LAYERS)[number];

const REQUIRED_COLUMNS = ['name', 'scope', 'location_found', 'pattern_type', 'pattern', 'expected_countries'];
const USUAL_CONFIDENCE = 5;
const MAX_ROWS = 50_000;

const note = z.string().trim().default('');
const word = z.string().trim().toLowerCase();

function rowSchema(layer: Layer): z.ZodType<Fingerprint> {
  return z.object({
    name: z.string().trim().min(1),
    scope: word.pipe(z.enum(['nat', 'isp', 'prod', 'inst', 'vbw', 'fp', 'injb', 'prov'])),
    other_names: note,
    location_found:
      layer === 'dns'
        ? word.regex(/^dns$/, 'must be dns')
        : word.regex(/^(body|header\.[\w-]+)$/, 'must be body or header.NAME'),
    pattern_type: word.pipe(z.enum(['full', 'prefix', 'contains', 'regexp'])),
    // Spaces and line breaks in a page's pattern are part of it.
    pattern: (layer === 'dns' ? z.string().trim() : z.string()).regex(/\S/, 'is empty').max(10_000),
    confidence_no_fp: z
      .string()
      .trim()
      .regex(/^((10|\d)([.,]0+)?)?$/, 'must be a whole number from 0 to 10')
      .default('')
      .transform((text) => (text === '' ? USUAL_CONFIDENCE : Number.parseInt(text, 10))),
    expected_countries: z
      .string()
      .transform((text) =>
        text
          .toUpperCase()
          .split(/[\s,;]+/)
          .filter(Boolean)
          .join(','),
      )
      .pipe(z.string().regex(/^([A-Z]{2}(,|$))*$/, 'must be two-letter codes between commas')),
    source: note,
    exp_url: note,
    notes: note,
  });
}

/** With the value, since a stray accent or full stop is hard to see in the file. */
function describeIssue({ path: [column], message }: z.core.$ZodIssue, fields: CsvRecord['fields']): string {
  const value = fields[String(column)];
  return `${String(column)}: ${message}${value ? ` (found "${clipped(value, 40)}")` : ''}`;
}

interface Expected {
  /** Default: each row's own. */
  readonly layer?: Layer;
  /** It is put before each name that lacks it. Default: none. */
  readonly prefix?: string;
  /** Those of a file that has no header. Default: such a file is refused. */
  readonly columns?: readonly string[];
}

const layerOf = (location_found = ''): Layer => (location_found.trim().toLowerCase() === 'dns' ? 'dns' : 'http');

/** Fingerprints decide verdicts, so one bad row rejects the whole file. */
export function parseFingerprints(
  file: string,
  bytes: Uint8Array,
  { layer, prefix = '', columns }: Expected,
): Fingerprint[] {
  const records = readCsv(file, bytes, REQUIRED_COLUMNS, columns);
  if (records.length > MAX_ROWS) throw new ReferenceRefused(`${file} has more than ${MAX_ROWS} rows`);
  const schemas = { dns: rowSchema('dns'), http: rowSchema('http') };
  const rows = new Map<string, Fingerprint>();
  for (const { line, fields } of records) {
    const refuse = (cause: string): Error => new ReferenceRefused(`${file} line ${line}: ${cause}`);
    const { data, error } = schemas[layer ?? layerOf(fields.location_found)].safeParse(fields, { error: plainly });
    if (!data) throw refuse(error.issues.map((issue) => describeIssue(issue, fields)).join('; '));
    const row = { ...data, name: data.name.startsWith(prefix) ? data.name : prefix + data.name };
    const twin = rows.get(row.name);
    if (twin && JSON.stringify(twin) !== JSON.stringify(row)) throw refuse(`the name ${row.name} is used twice`);
    const fault = checkFingerprint(row);
    if (fault) throw refuse(`${row.name} ${fault}`);
    rows.set(row.name, row);
  }
  return [...rows.values()];
}

export function fingerprintTables(rows: readonly Fingerprint[]): TableRows[] {
  return LAYERS.map((layer) => ({
    table: `fingerprints_${layer}`,
    rows: rows.filter(({ location_found }) => layerOf(location_found) === layer),
    identity: ['name', 'scope', 'pattern'],
  }));
}

export async function fingerprintCandidates(source: Source): Promise<Candidate[]> {
  const read = async (layer: Layer): Promise<Fingerprint[]> => {
    const file = `fingerprints_${layer}.csv`;
    return parseFingerprints(file, await readRequired(source, file), { layer });
  };
  const load: Candidate['load'] = async () => ({
    tables: fingerprintTables([...(await read('dns')), ...(await read('http'))]),
    skipped: [],
  });
  return [{ revision: source.revisionOf('fingerprints_dns.csv'), load }];
}

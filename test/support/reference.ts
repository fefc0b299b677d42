import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { stringify } from 'csv-stringify/sync';
import { scratchFolder } from './services.js';

export function folderWith(files: Record<string, string | Uint8Array>) {
  const folder = scratchFolder();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

const COLUMNS = [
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
];

/** The two fingerprint files: `count` made-up rows in each, then the given ones. */
export function fingerprintFiles({ count = 3, dns = [] as object[], http = [] as object[] } = {}) {
  const common = { scope: 'isp', confidence_no_fp: 5, expected_countries: 'XA' };
  const csv = (base: object, pattern: (index: number) => string, extra: object[]) =>
    stringify(
      [...Array.from({ length: count }, (_, index) => ({ pattern: pattern(index) })), ...extra].map((row, index) => ({
        name: `made.${index}`,
        ...common,
        ...base,
        ...row,
      })),
      { header: true, columns: COLUMNS },
    );
  return {
    'fingerprints_dns.csv': csv({ location_found: 'dns', pattern_type: 'full' }, (index) => `203.0.113.${index}`, dns),
    'fingerprints_http.csv': csv(
      { location_found: 'body', pattern_type: 'contains' },
      (index) => `Blocked by order no. ${index}.`,
      http,
    ),
  };
}

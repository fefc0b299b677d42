import { countryCodes } from '../platform/countries.js';
import type { CitizenlabSnapshotsRow } from '../platform/rows/reference.js';
import { readCsv } from './csv.js';
import { type Candidate, type Content, ReferenceRefused } from './revision.js';
import type { Source } from './sources.js';

const LIST_NAME = /^(?:lists\/)?(global|[a-z]{2})\.csv$/i;

/** The lists that a source has or, where it cannot be listed, may have: one for each country that has a name. */
async function listNames(source: Source): Promise<string[]> {
  const names = (await source.list())?.filter((name) => LIST_NAME.test(name)) ?? [];
  if (names.length > 0 || source.isLocal) return names;
  return ['global', ...countryCodes()].map((name) => `lists/${name.toLowerCase()}.csv`);
}

function hostOf(url: string): string | undefined {
  return (/^https?:\/\//i.test(url) && URL.canParse(url) && new URL(url).hostname) || undefined;
}

async function readLists(source: Source): Promise<Content> {
  const rows = new Map<string, Omit<CitizenlabSnapshotsRow, 'snapshot_id'>>();
  const skipped: string[] = [];
  for (const file of await listNames(source)) {
    const bytes = await source.read(file);
    if (!bytes) continue;
    const list = LIST_NAME.exec(file)?.[1]?.toLowerCase() ?? '';
    for (const { line, fields } of readCsv(file, bytes, ['url', 'category_code'])) {
      const url = fields.url?.trim() ?? '';
      const category_code = fields.category_code?.trim().toUpperCase() ?? '';
      const domain = hostOf(url);
      const cc = list === 'global' ? 'ZZ' : list;
      if (domain === undefined) skipped.push(`${file} line ${line}: "${url}" is not an http(s) URL`);
      else if (!/^[A-Z]{2,10}$/.test(category_code))
        skipped.push(`${file} line ${line}: "${category_code}" is not a category code`);
      else rows.set(`${cc} ${url} ${category_code}`, { domain, url, cc, category_code });
    }
  }
  if (rows.size === 0)
    throw new ReferenceRefused(`${source.location} has no global.csv or country list with a URL in it`);
  return { tables: [{ table: 'citizenlab', rows: [...rows.values()], identity: ['url', 'cc'] }], skipped };
}

export async function testListCandidates(source: Source): Promise<Candidate[]> {
  return [{ revision: source.revisionOf('lists/global.csv'), load: () => readLists(source) }];
}

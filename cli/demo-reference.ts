import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Services } from '../functions/platform/services.js';
import { updateReference } from '../functions/reference/update.js';
import { BLOCKPAGE_TEXT, INJECTED_ADDRESS } from './synthetic/measurement.js';

const HEADER = 'name,scope,location_found,pattern_type,pattern,expected_countries';
const CATEGORIES = {
  chat: 'COMT',
  news: 'NEWS',
  video: 'MMED',
  encyclopedia: 'CULTR',
  rights: 'HUMR',
  shop: 'COMM',
  weather: 'ENV',
};

const FILES: Readonly<Record<string, readonly string[]>> = {
  'fingerprints_dns.csv': [HEADER, `demo.dns,isp,dns,full,${INJECTED_ADDRESS},XA`],
  'fingerprints_http.csv': [HEADER, `demo.page,nat,body,contains,${BLOCKPAGE_TEXT},XA`],
  'global.csv': [
    'url,category_code',
    ...Object.entries(CATEGORIES).map(([name, code]) => `https://${name}.example/,${code}`),
  ],
};

/** Loads the demo's fingerprints and test list, through the same code as real ones. */
export async function loadDemoReference(services: Services, source: string): Promise<void> {
  mkdirSync(source, { recursive: true });
  for (const [name, lines] of Object.entries(FILES)) writeFileSync(join(source, name), lines.join('\n'));
  for (const set of ['fingerprints', 'test_lists'] as const) await updateReference(services, { set, source });
}

import { cpSync, existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inject, vi } from 'vitest';
import { cli } from './cli.js';
import { scratchFolder } from './services.js';

/** What `oonipipe demo` printed, and a copy of its database. The first file that asks runs it, and the others wait. */
export async function demoRun() {
  const folder = join(inject('runFolder'), 'demo');
  const [original, result] = [join(folder, 'data'), join(folder, 'result.json')];
  if (mkdirSync(folder, { recursive: true })) {
    // A configured server must not get made-up data; nothing listens here.
    const demo = await cli(['demo', '--data', original], { env: { CLICKHOUSE_URL: 'http://127.0.0.1:9' } });
    writeFileSync(`${result}.draft`, JSON.stringify(demo));
    renameSync(`${result}.draft`, result);
  }
  await vi.waitUntil(() => existsSync(result), { timeout: 600_000, interval: 250 });
  const data = scratchFolder();
  cpSync(original, data, { recursive: true, verbatimSymlinks: true });
  return { demo: JSON.parse(readFileSync(result, 'utf8')) as Awaited<ReturnType<typeof cli>>, data };
}

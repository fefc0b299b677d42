import { appendFileSync, cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { differences } from '../../cli/reproduce/figures.js';
import { writeTinyArchive } from '../../cli/synthetic/demo-world.js';
import { filterOf, scopeOfFilter } from '../../functions/observations/listing/selection.js';
import { scopeSchema } from '../../functions/platform/scope.js';
import { cli, jsonLines } from '../support/cli.js';
import { folderWith, referenceFiles } from '../support/reference.js';
import { startS3 } from '../support/s3.js';
import { scratchFolder } from '../support/services.js';

const manifestIn = (folder: string) => JSON.parse(readFileSync(join(folder, 'manifest.json'), 'utf8'));

describe('a report from the archive, with marks, an exclusion and thresholds', () => {
  const [buckets, report, data] = [scratchFolder(), scratchFolder(), ['--data', scratchFolder()]];
  const archive = join(buckets, 'mirror');
  let [env, keys, probe_id] = [{}, [] as readonly string[], ''];

  /** A copy of the report's folder, with its manifest changed. */
  function copyWith(change: (manifest: any) => unknown) {
    const [folder, manifest] = [scratchFolder(), manifestIn(report)];
    cpSync(report, folder, { recursive: true });
    change(manifest);
    writeFileSync(join(folder, 'manifest.json'), JSON.stringify(manifest));
    return folder;
  }

  beforeAll(async () => {
    mkdirSync(archive);
    ({ keys } = await writeTinyArchive(archive));
    env = { AWS_ENDPOINT_URL_S3: await startS3(buckets), ARCHIVE_BUCKET: 'mirror' };
    const run = async (...args: string[]) => {
      const { status, stdout, stderr } = await cli([...args, ...data], { env });
      expect(status, stderr).toBe(0);
      return stdout;
    };
    const { '': _, ...files } = referenceFiles('2026-01-01');
    const reference = folderWith(files);
    await run('run', '--archive', '--from', '2026-03-08T16', '--to', '2026-03-08T20');
    await run('reference', 'update', '--fingerprints', reference, '--test-lists', reference, '--netinfo', reference);
    await run('run', '--archive', '--from', '2026-03-08T16', '--to', '2026-03-09');
    const query = 'SELECT measurement_uid AS uid, toString(probe_id) AS id FROM measurements ORDER BY uid LIMIT 1';
    const [first] = jsonLines(await run('sql', query, '--format', 'JSONEachRow'));
    probe_id = first.id;
    await run('exclude', 'probe', first.uid, '--reason', 'A broken probe');
    await run('detect', '--overrides', join(folderWith({ 'more.toml': 'block_cost = 30' }), 'more.toml'));
    const [{ event_id }] = jsonLines(await run('events', '--kind', 'all', '--format', 'json'));
    await run('events', 'mark', event_id, 'confirmed', '--note', 'A court order', '--private-note', 'A source');
    await run('report', 'XA', '--from', '2026-03-08', '--to', '2026-03-09', '--out', report);
  });

  it('has a manifest that names its inputs, and nothing private', () => {
    const manifest = manifestIn(report);
    expect(manifest).toMatchObject({
      parameters: { rule_set: expect.any(String), overrides: [{ thresholds: { block_cost: 30 } }] },
      objects: keys.toSorted().map((key) => ({ key, etag: expect.stringMatching(/^[0-9a-f]{32}$/) })),
      exclusions: [{ subject: 'probe' }],
      marks: { event_marks: [{ note: 'A court order' }] },
      figures: { 'the period': { n_set_aside: 24, n_blocks: 2 } },
    });
    expect(manifest.reference.snapshots).toHaveLength(4);
    expect(JSON.stringify(manifest)).not.toMatch(new RegExp(`${probe_id}|A source|"author"|${join(buckets, '..')}`));
  });

  it('is reproduced to the byte, with its objects fetched again', async () => {
    const out = scratchFolder();
    const { status, stdout } = await cli(['reproduce', report, '--out', out], { env });
    expect({ status, stdout }).toEqual({ status: 0, stdout: expect.stringMatching(/^Reproduced: .* from 8 objects/) });
    expect(manifestIn(out).files).toEqual(manifestIn(report).files);
  });

  it('names the objects, files, parameters and figures that differ', async () => {
    const [objects, folder] = [scratchFolder(), copyWith((manifest) => manifest.parameters.parser_version--)];
    cpSync(archive, objects, { recursive: true });
    rmSync(join(objects, keys.at(-1)!));
    cpSync(join(objects, keys[1]!), join(objects, keys[0]!));
    appendFileSync(join(folder, 'blocks.csv'), 'one more row');
    const { status, stdout } = await cli(['reproduce', join(folder, 'manifest.json'), objects]);
    expect(status).toBe(1);
    for (const words of [
      ...[`${keys.at(-1)} is missing`, `${keys[0]} has another checksum`, 'blocks.csv has another checksum'],
      ...['parser_version: was', 'the period, n_distinct: was 264, is', 'Not reproduced.'],
    ])
      expect(stdout).toContain(words);
  });

  it('refuses what it cannot work with, before any work', async () => {
    const refused = (status: number, words: RegExp) => ({
      status,
      [status === 2 ? 'stderr' : 'stdout']: expect.stringMatching(words),
    });
    const outside = copyWith(({ objects }) => (objects[0].key = '../outside'));
    expect(await cli(['reproduce', outside, archive])).toMatchObject(
      refused(2, /objects.0.key: must be a path within/),
    );
    expect(await cli(['reproduce', join(report, 'blocks.csv')])).toMatchObject(refused(2, /blocks.csv as a manifest/));
    expect(await cli(['reproduce', report, archive, ...data])).toMatchObject(refused(2, /is not empty/));
    expect(await cli(['reproduce', report, scratchFolder()])).toMatchObject(refused(1, /No object was found/));
    const bare = copyWith(() => undefined);
    rmSync(join(bare, 'reference'), { recursive: true });
    expect(await cli(['reproduce', bare, archive])).toMatchObject(refused(1, /reference\/citizenlab-.* is missing/));
  });
});

it.each([
  {},
  { countries: ['KE', 'UG'], tests: ['telegram', 'web_connectivity'] },
  { sites: ['bbc.com', 'signal'], asns: [1, 2], from: '2026-01-01', to: '2026-01-02T05' },
])('reads a file again with the filter %j', (scope) => {
  const nameOf = (input: object) => filterOf({ object_key: '/a.jsonl' } as any, scopeSchema.parse(input)).name;
  expect(nameOf(scopeOfFilter(nameOf(scope)))).toBe(nameOf(scope));
});

it('says what was lost, what is new and what has changed', () => {
  expect(differences({ a: { n: 1, m: 2 }, b: { n: 1 } }, { a: { n: 3, m: 2 }, c: { n: 1 } })).toEqual([
    'a, n: was 1, is 3',
    'b: is not found again',
    'c: is not in the report',
  ]);
});

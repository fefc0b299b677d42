import { expect, it } from 'vitest';
import { runWindow } from '../../../cli/local/pipeline.js';
import { BLOCKPAGE_TEXT, NOTICE_TEXT, rawMeasurement } from '../../../cli/synthetic/measurement.js';
import { HOUR, parseTime } from '../../../functions/platform/time.js';
import { listEvents } from '../../../functions/queries/events.js';
import { updateReference } from '../../../functions/reference/update.js';
import { jsonl, writeTree } from '../../support/archives.js';
import { visit } from '../../support/model.js';
import { fingerprintFiles, folderWith } from '../../support/reference.js';
import { scratchFolder, testServices } from '../../support/services.js';

const START = parseTime('2026-03-09');
const UPDATE = START + 11 * HOUR;

/** A site works until just before the update, and shows a page after it. */
const measurementsOf = (probe_cc: string, text = BLOCKPAGE_TEXT) =>
  Array.from({ length: 20 }, (_, index) => {
    const time = START + (index < 10 ? index : index + 2) * HOUR;
    const probe = { probe_cc, name: `${probe_cc}/${index}`, sendsId: true };
    const url = `http://site-${probe_cc.toLowerCase()}.example/`;
    const measurement = rawMeasurement(visit(time, url, time < UPDATE ? 'ok' : 'http_blockpage', probe));
    return JSON.parse(JSON.stringify(measurement).replaceAll(BLOCKPAGE_TEXT, text));
  });

it('takes a blockpage for a change of rules only in a country to which its pattern is new', async () => {
  const measurements = [...measurementsOf('XA'), ...measurementsOf('XB'), ...measurementsOf('XC', NOTICE_TEXT)];
  const services = await testServices({ paths: [writeTree(scratchFolder(), { 'all.jsonl': jsonl(measurements) })] });
  const update = (asOf: number, http: object[]) =>
    updateReference(services, { set: 'fingerprints', source: folderWith(fingerprintFiles({ http })), asOf });
  await update(START, [{ name: 'page', pattern: BLOCKPAGE_TEXT, expected_countries: 'XA' }]);
  await update(UPDATE, [
    { name: 'renamed', pattern: BLOCKPAGE_TEXT, expected_countries: 'XA,XB' },
    { name: 'notice', pattern: NOTICE_TEXT, expected_countries: 'XC' },
  ]);
  await runWindow(services);
  const kinds = (await listEvents(services.db)).map(({ probe_cc, kind }) => `${probe_cc} ${kind}`);
  expect(kinds.sort()).toEqual(['XA blocking', 'XB rule_change', 'XC rule_change']);
});

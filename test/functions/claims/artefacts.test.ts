// What a block put in the site's place, from raw measurements to the alert and to `findings`.
import { afterAll, expect, it } from 'vitest';
import { runWindow } from '../../../cli/local/pipeline.js';
import { tinyVisits } from '../../../cli/synthetic/demo-world.js';
import { BLOCKPAGE_TEXT, INJECTED_ADDRESS, rawMeasurement } from '../../../cli/synthetic/measurement.js';
import { readFindings } from '../../../functions/api/findings.js';
import { DAY, parseTime } from '../../../functions/platform/time.js';
import { listBlocks } from '../../../functions/queries/blocks.js';
import { updateReference } from '../../../functions/reference/update.js';
import { CERTIFICATE } from '../../support/planted.js';
import { fingerprintFiles, folderWith } from '../../support/reference.js';
import { testServices } from '../../support/services.js';
import { slackWebhook } from '../../support/slack.js';
import { detectEvents } from '../../support/tier2-rows.js';

const END = parseTime('2026-03-09');
const [FORGING, INTERCEPTING, FILTERING] = [64496, 64497, 64498];

const measurements = tinyVisits().flatMap((visit) => {
  if (visit.probe.probe_asn === FORGING) return rawMeasurement(visit);
  const isBlocked = visit.outcome !== 'ok';
  const intercepted: any = rawMeasurement(visit);
  const { tls_handshakes, requests } = intercepted.test_keys;
  const failure = 'ssl_unknown_authority';
  if (isBlocked)
    Object.assign(tls_handshakes[0], { failure, peer_certificates: [{ format: 'base64', data: CERTIFICATE }] });
  if (isBlocked) requests[0].failure = failure;
  const filtered = rawMeasurement({
    ...visit,
    probe: { ...visit.probe, probe_asn: FILTERING, resolver_asn: FILTERING, name: `other ${visit.probe.name}` },
    url: visit.url.replace('https', 'http'),
    outcome: isBlocked ? 'http_blockpage' : 'ok',
  });
  return [intercepted, filtered];
});
const lines = measurements.map((each) => JSON.stringify(each).replaceAll('>Restricted<', '>No news.example here<'));
const slack = await slackWebhook();
afterAll(() => slack.close());
const services = await testServices(
  { paths: [folderWith({ 'raw/20260308/23/XA/webconnectivity/all.jsonl': lines.join('\n') })], now: () => END },
  { alerts: { slack_webhook_url: slack.url } },
);
const { db } = services;
const http = [
  { name: 'ooni.xa_1', other_names: 'cl.prod_netsweeper_1', scope: 'prod', pattern: BLOCKPAGE_TEXT },
  { name: 'vague', scope: 'vbw', pattern: 'restricted' },
];
await updateReference(services, {
  set: 'fingerprints',
  source: folderWith(fingerprintFiles({ http })),
  asOf: END - DAY,
});
await runWindow(services);

const CAUSES = [
  { probe_asn: FORGING, forged_addresses: [INJECTED_ADDRESS], blockpage_titles: [], products: [] },
  { probe_asn: INTERCEPTING, certificate_issuers: ['filter.example'], forged_addresses: [] },
  { probe_asn: FILTERING, blockpage_titles: ['No [site] here'], fingerprints: ['ooni.xa_1'], products: ['Netsweeper'] },
];

it('each block names its own artefact, and the alert all of them', async () => {
  expect(await listBlocks(db)).toMatchObject(CAUSES);
  expect(slack.messages).toEqual([
    expect.stringMatching(/answered with 10.10.34.36.*“No \[site\] here”.*“filter.example”.*ooni.xa_1.*Netsweeper/),
  ]);
});

it.each([
  ['address', INJECTED_ADDRESS, FORGING],
  ['issuer', 'filter.example', INTERCEPTING],
  ['blockpage', 'No [site] here', FILTERING],
  ['fingerprint', 'ooni.xa_1', FILTERING],
  ['product', 'Netsweeper', FILTERING],
] as const)('findings by %s say which network shows it', async (by, key, asn) => {
  expect(await readFindings(db, { probe_cc: 'XA', range: { from: END - DAY, to: END }, by })).toMatchObject([
    { key, asns: [asn], n_accused: 18, n_blocks: 1, n_sites_blocked: 1 },
  ]);
});

it('a block keeps them when its observations are gone and it is counted again', async () => {
  await db.command('TRUNCATE TABLE obs_web');
  await db.command('TRUNCATE TABLE ledger_days');
  await detectEvents(services);
  expect(await listBlocks(db)).toMatchObject(CAUSES);
});

import { beforeAll, expect, test } from 'vitest';
import { tinyVisits } from '../../../cli/synthetic/demo-world.js';
import type { Visit } from '../../../cli/synthetic/measurement.js';
import { deliver } from '../../../functions/alerts/deliver.js';
import { createApp } from '../../../functions/api/app.js';
import { checksumHours } from '../../../functions/ledger/hours.js';
import type { Services } from '../../../functions/platform/services.js';
import { DAY, HOUR, toIso } from '../../../functions/platform/time.js';
import { whySchema } from '../../../functions/queries/why-reply.js';
import { END, reviewVisits } from '../../support/review-world.js';
import { testServices } from '../../support/services.js';
import { addVisits, insertRows, tier2Row } from '../../support/tier2-rows.js';

/** The probes of XA in another country, on one site, with an outcome for each of their 96 visits. */
function country(probe_cc: string, change: (visit: Visit, index: number) => Partial<Visit>): Visit[] {
  return tinyVisits({ endsAt: END })
    .filter(({ url }) => url.includes('shop'))
    .map((visit) => ({
      ...visit,
      url: `https://${probe_cc.toLowerCase()}.example/`,
      probe: { ...visit.probe, probe_cc },
    }))
    .map((visit, index) => ({ ...visit, ...change(visit, index) }));
}

const burst = country('XG', () => ({}))
  .slice(0, 24)
  .map((visit, index) => ({
    ...visit,
    outcome: 'tls_reset' as const,
    probe: { ...visit.probe, name: `made up ${index}` },
    time: END - 300 + index * 5,
  }));

let services: Services;
beforeAll(async () => {
  services = await testServices({ now: () => END });
  await addVisits(services, [
    ...reviewVisits(),
    ...country('XD', () => ({ outcome: 'dns_injection' })),
    ...country('XE', (_, index) => (index === 92 || index === 94 ? { outcome: 'tls_reset' } : {})),
    ...country('XF', (_, index) => (index === 50 ? { outcome: 'tls_timeout' } : {})),
    ...country('XG', () => ({})).slice(0, 84),
    ...burst,
  ]);
  await deliver(services);
});

async function why(probe_cc: string, site: string, at = END - 1) {
  const reply = await createApp(services).request(
    `/api/v1/why?${new URLSearchParams({ probe_cc, site, at: toIso(at) })}`,
  );
  return whySchema.strict().parse(await reply.json());
}

test('a block shows its votes, its baseline, and the scopes that it beat', async () => {
  const found = await why('xa', 'https://News.example/page');
  expect(found.sentence).toMatch(
    /^Alert: the block was declared at 22:00 UTC on 8 March 2026, when evidence of [\d.]+ passed the threshold of 9.5/,
  );
  expect(found.totals).toMatchObject({ n_failed: 36, n_ok: 0, n_before: 60, n_failed_before: 0, n_probes: 12 });
  expect(found.votes.map(({ probe_asn }) => probe_asn)).toEqual([64496, 64497]);
  const [{ evidence, threshold, scopes }] = found.weighings;
  expect(scopes[0]).toMatchObject({ kind: 'blocking', scope: 'site news.example' });
  expect(scopes[0].score).toBeCloseTo(evidence - threshold, 1);
  expect(scopes.length).toBeGreaterThan(2);
});

test.each([
  ['XB', 'lone-xb.example', /^No alert: all 12 failures came from one probe\.$/],
  ['XD', 'xd.example', /^No alert: it has been blocked since it was first measured/],
  ['XE', 'xe.example', /^No alert: 2 of \d+ votes .* failed, which is evidence of [\d.]+ where a block needs 9.5\.$/],
  ['XF', 'xf.example', /^No alert: 1 of 96 votes \(1%\) failed, which its baseline can explain\.$/],
  ['XG', 'xg.example', /^No alert: all 24 failed votes came within 2 minutes, and a burst counts as one source\.$/],
  ['XA', 'shop', /^No alert: none of 96 votes failed\.$/],
  ['XA', 'unknown.example', /^No alert: no measurement of unknown.example in XA has counted in the 400 days before\.$/],
])('%s %s ends in its reason', async (probe_cc, site, sentence) => {
  expect((await why(probe_cc, site)).sentence).toMatch(sentence);
});

test('an hour sees only the votes up to its end, and a date its whole day', async () => {
  expect((await why('XA', 'news.example', END - 4 * HOUR)).sentence).toBe('No alert: none of 60 votes failed.');
  expect((await why('XA', 'news.example', END - DAY)).totals.n_failed).toBe(36);
  expect((await why('XA', 'shop.example', END + 3 * DAY)).sentence).toMatch(/has counted since 23:\d\d UTC on 8 March/);
});

test('data that has not been examined is not called quiet', async () => {
  await insertRows(services.db, tinyVisits({ endsAt: END + 9 * DAY }).map(tier2Row));
  await checksumHours(services.db, { from: END + 8 * DAY, to: END + 9 * DAY });
  expect(await why('XA', 'shop.example', END + 8 * DAY)).toMatchObject({
    is_stale: true,
    sentence: expect.stringMatching(/^No alert yet/),
  });
});

// Reads every number, name and date out of the sentences, and finds it again in the rows of tier 2.
import { describe, expect, it } from 'vitest';
import { INJECTED_ADDRESS } from '../../../cli/synthetic/measurement.js';
import { createApp } from '../../../functions/api/app.js';
import { groupBy } from '../../../functions/platform/collections.js';
import { DAY, fromIso, HOUR, toIso } from '../../../functions/platform/time.js';
import { MECHANISMS } from '../../../rules/mechanisms.js';
import { SCALE } from '../../support/scale.js';
import { testServices } from '../../support/services.js';
import { detectEvents, insertRows, tier2Row } from '../../support/tier2-rows.js';
import { END, START, toldVisits } from '../../support/told-world.js';

const SEEDS = Array.from({ length: SCALE }, (_, index) => index + 1);

const N = String.raw`(\d[\d,]*)`;
const SHARE = String.raw`([<>]?\d+%)`;
const PART = String.raw`${N} of ${N} \(${SHARE}\)`;
const DATE = String.raw`(\d+ [A-Z][a-z]+ \d{4})`;
const MOMENT = String.raw`(\d\d:\d\d UTC on \d+ [A-Z][a-z]+ \d{4})`;
const NAME = String.raw`(?:https://)?[\w-]+\.example(?:/\w*)?`;
const NAMES = String.raw`((?:${NAME}(?:, | and )?)+(?:\d+ more)?)`;
const NETWORKS = String.raw`((?:AS\d+(?:, | and )?)+)`;

const timeOf = (words: string) => Date.parse(words.replace(/^(\S+) UTC on (.*)/, '$2 $1') + ' UTC') / 1000;
const count = (words: string) => Number(words.replaceAll(',', ''));
const asnsIn = (words: string) => words.match(/\d+/g)!.map(Number);
const distinct = (rows: any[], column: string) => [...new Set(rows.map((row) => row[column]))].sort();

function expectPart([part, whole, share]: string[], rows: any[], holds: (row: any) => boolean) {
  const n = rows.filter(holds).length;
  expect([count(part!), count(whole!)]).toEqual([n, rows.length]);
  const percent = (100 * n) / rows.length;
  expect(Math.abs(Number(share!.replace(/\D/g, '')) - percent)).toBeLessThan(/[<>]/.test(share!) ? 1 : 0.501);
  expect([share === '0%', share === '100%']).toEqual([n === 0, n === rows.length]);
}

/** Each name must be one of these, and with "and N more" they must be all of them. */
function expectNames(words: string, wanted: string[]) {
  const names = words.match(new RegExp(NAME, 'g'))!;
  expect(wanted).toEqual(expect.arrayContaining(names));
  expect(names.length + Number(/(\d+) more/.exec(words)?.[1] ?? 0)).toBe(wanted.length);
}

/** A pattern for each claim, with its check. Blocks only say which rows to look at. */
function checksOf(event: any, blocks: any[], all: any[]): [string, (...found: string[]) => void][] {
  const here = all.filter(({ probe_cc }) => probe_cc === event.probe_cc);
  const rowsOf = (span: (onset: number, end: number) => number[]) =>
    blocks.flatMap((block) => {
      const [from, to] = span(fromIso(block.started_at), block.ended_at ? fromIso(block.ended_at) : Infinity);
      return here
        .filter((row) => row.target === block.target && row.probe_asn === block.probe_asn)
        .filter((row) => row.time >= from! && row.time < to! && [row.input, ''].includes(block.input))
        .map((row) => {
          const failed = block.mechanism === 'throttle' ? row.is_slow : row.is_blocked;
          const isReached = block.resolvers.length === 0 || block.resolvers.includes(row.resolver_asn);
          const own = failed && isReached && (block.is_in_dns || !row.in_dns);
          return { ...row, failed, own, block, subject: block.input || row.target };
        });
    });
  const [during, before] = [rowsOf((onset, end) => [onset, end]), rowsOf((onset) => [onset - 30 * DAY, onset])];
  const own = during.filter((row) => row.own);
  const ofSites = (words: string) => own.filter(({ target }) => words.includes(target));
  const shown = distinct(own, 'subject').filter((name) => !event.inferred_sites.includes(name));
  const lookups = during.filter(({ block }) => block.layers.includes('dns'));
  const byIsp = (wanted: boolean) => lookups.filter((row) => (row.resolver_asn === row.probe_asn) === wanted);
  const places = here.filter((row) => event.targets.includes(row.target) && event.asns.includes(row.probe_asn));

  // A network that nobody measured in the hour of the onset takes that of the others.
  const beginsAt = (rows: any[], time: number) => {
    const firstHour = Math.floor(Math.min(...rows.map((row) => row.time)) / HOUR) * HOUR;
    const between = places.filter((row) => row.time >= time && row.time < firstHour);
    expect(time).toBeLessThanOrEqual(firstHour);
    expect(between.filter((row) => !row.is_blocked && rows.some(({ input }) => input === row.input))).toEqual([]);
    expect(here.some((row) => row.time >= time && row.time < time + HOUR && (row.is_blocked || row.is_slow))).toBe(
      true,
    );
  };
  // An end lies between the last failure and the good measurements that follow it.
  const endsAt = (rows: any[], time: number) => {
    const last = Math.max(...rows.map((row) => row.time));
    const targets = distinct(rows, 'target');
    const good = places.filter((row) => targets.includes(row.target) && !row.is_blocked && row.time >= time - HOUR);
    expect(last).toBeLessThan(time);
    const firstGood = Math.min(...good.map((row) => row.time));
    expect(Math.min(time - last, Math.abs(firstGood - time))).toBeLessThanOrEqual(HOUR);
  };
  const failedIn = (probe_cc: string, words: string, from: number, to: number) =>
    all.filter(
      (row) =>
        row.probe_cc === probe_cc && words.includes(row.target) && row.is_blocked && row.time >= from && row.time < to,
    );
  const hasMethods = (rows: any[], words: string) => {
    const named = Object.entries(MECHANISMS).filter(([, text]) =>
      new RegExp(`(^|, | and )${text}(,| and|$)`).test(words),
    );
    expect(named.length).toBeGreaterThan(0);
    expect(distinct(rows, 'mechanism')).toEqual(expect.arrayContaining(named.map(([name]) => name)));
  };
  const onset = fromIso(event.started_at);

  return [
    [
      String.raw`It comes on top of an older block of ${NAMES}, seen since ${DATE}, through ([^.]+)\.`,
      (names, date, how) =>
        hasMethods(failedIn(event.probe_cc, names, timeOf(date), Math.min(onset, timeOf(date) + DAY)), how),
    ],
    [
      String.raw`From ${DATE} a further method was used on ${NAMES}: ([^.]+)\.`,
      (date, names, how) => hasMethods(failedIn(event.probe_cc, names, timeOf(date), timeOf(date) + DAY), how),
    ],
    [
      String.raw`a block of ${NAMES} began in (X\w)\.`,
      (names, probe_cc) =>
        expect(failedIn(probe_cc, names, onset - 3 * DAY, onset + 4 * DAY).length).toBeGreaterThan(1),
    ],
    [
      String.raw`(?:[Aa]ddress range) ([\d.]+)0/24`,
      (prefix) => expect(own.filter(({ address }) => !address.startsWith(prefix))).toEqual([]),
    ],
    [
      String.raw`${N} other sites? there went on working: ${NAMES}`,
      (n, names) => {
        const prefix = own[0].address.replace(/\d+$/, '');
        const hosted = here.filter(
          (row) => row.address.startsWith(prefix) && event.asns.includes(row.probe_asn) && row.time >= onset,
        );
        const spared = [...groupBy(hosted, ({ target }) => target)].filter(
          ([, rows]) => rows.filter((row) => row.is_blocked).length < rows.length / 10,
        );
        expectNames(
          names,
          spared.map(([target]) => target),
        );
        expect(count(n)).toBe(spared.length);
      },
    ],
    [
      String.raw`${PART} lookups failed through the network's own`,
      (...part) => expectPart(part, byIsp(true), (row) => row.in_dns),
    ],
    [String.raw`${PART} through others`, (...part) => expectPart(part, byIsp(false), (row) => row.in_dns)],
    [
      String.raw`DNS answered with ([\d.]+\d)`,
      (address) =>
        expect(
          distinct(
            own.filter((row) => row.in_dns),
            'address',
          ),
        ).toEqual([address]),
    ],
    [
      String.raw`(?:On ${NETWORKS} it|It) kept a schedule: (\d\d):00–(\d\d):00 UTC\. Within it ${PART} measurements failed, and at other times ${PART}`,
      (networks, from, to, ...parts) => {
        const rows = during.filter(({ probe_asn }) => !networks || asnsIn(networks).includes(probe_asn));
        const isWithin = ({ time }: any) => (time % DAY) / HOUR >= +from && (time % DAY) / HOUR < +to;
        expectPart(parts, rows.filter(isWithin), (row) => row.own);
        expectPart(
          parts.slice(3),
          rows.filter((row) => !isWithin(row)),
          (row) => row.own,
        );
      },
    ],
    [
      String.raw`${NAMES} worked again(?: earlier,)? at ${MOMENT}`,
      (names, time) => endsAt(ofSites(names), timeOf(time)),
    ],
    [
      String.raw`Failures of ${NAMES} were first seen later, at ${MOMENT}`,
      (names, time) => beginsAt(ofSites(names), timeOf(time)),
    ],
    [String.raw`(?:since|from) (?:at least )?${MOMENT}`, (time) => beginsAt(own, timeOf(time))],
    [String.raw` to ${MOMENT}`, (time) => endsAt(own, timeOf(time))],
    [String.raw`, through ([^.]+)\.`, (how) => hasMethods(own, how)],
    [
      String.raw`on ${NETWORKS} in (X\w)`,
      (networks, probe_cc) =>
        expect([asnsIn(networks), [probe_cc]]).toEqual([distinct(own, 'probe_asn'), distinct(own, 'probe_cc')]),
    ],
    [String.raw` in (X\w)`, (probe_cc) => expect([probe_cc]).toEqual(distinct(own, 'probe_cc'))],
    [
      String.raw`(at most )?${N} observers? saw it(?: \((all|[\d,]+) (?:is|are))?`,
      (bound, n, sessions = '0') => {
        const without = distinct(
          own.filter(({ has_id }) => !has_id),
          'observer',
        ).length;
        expect(count(n)).toBe(distinct(own, 'observer').length);
        expect([Boolean(bound), count(sessions.replace('all', n))]).toEqual([without > 0, without]);
      },
    ],
    [
      String.raw`${N} of ${N} measurements of the affected sites and networks (?:failed|were slow)[a-z ]*\(${SHARE}\)`,
      (...part) => expectPart(part, during, (row) => row.own),
    ],
    [String.raw`against ${PART} in the 30 days before`, (...part) => expectPart(part, before, (row) => row.own)],
    [String.raw`The ${N} measurements? of the 30 days before`, (n) => expect(count(n)).toBe(before.length)],
    [
      String.raw`Another ${N} failed`,
      (n) => expect(count(n)).toBe(during.filter((row) => row.failed && !row.own).length),
    ],
    [
      NAMES,
      (names) => {
        expectNames(names, shown);
        for (const name of shown) expect(own.filter(({ subject }) => subject === name).length).toBeGreaterThan(1);
      },
    ],
  ];
}

describe.each(SEEDS)('in the world of seed %i', async (seed) => {
  const services = await testServices({ now: () => END });
  await insertRows(
    services.db,
    toldVisits(seed).map((visit) => ({
      ...tier2Row(visit),
      ...(visit.outcome === 'dns_injection' && { address: INJECTED_ADDRESS }),
    })),
  );
  await detectEvents(services);
  const app = createApp(services);
  const get = async (path: string) => ((await (await app.request(`/api/v1/${path}`)).json()) as any).results as any[];
  const events = await get('events?kind=censorship');
  const blocks = await get('blocks?kind=censorship&limit=1000');
  const rows = await services.db.query<any>(
    `SELECT probe_cc, probe_asn, resolver_asn, target, input, address, mechanism, toUInt32(measurement_start_time) AS time,
      verdict IN ('blocked', 'likely_blocked', 'impaired') AS is_blocked, dns_class = 'blocked' AS in_dns, ifNull(handshake_ms, 0) > 2000 AS is_slow,
      notEmpty(probe_id) AS has_id, if(has_id, toString(probe_id), session_id) AS observer
    FROM analysis_web_measurement FINAL`,
  );
  const textOf = ({ title, sentence, evidence }: any) => `${title}. ${sentence} ${evidence}`;
  const toldIn = (code: string) =>
    events
      .filter(({ probe_cc }) => probe_cc === code)
      .map(textOf)
      .join('\n');

  it('every number, name and date of an event, or of its part on one network, is in tier 2', async () => {
    const parts = await get('events?kind=censorship&probe_asn=64496&narrow=true');
    expect(parts.length).toBeGreaterThan(9);
    for (const event of [...events, ...parts]) {
      const own = blocks.filter(
        ({ event_id, probe_asn }) => event_id === event.event_id && event.asns.includes(probe_asn),
      );
      let unread = textOf(event);
      for (const [pattern, check] of checksOf(event, own, rows)) {
        unread = unread.replace(new RegExp(pattern, 'g'), (claim, ...groups) => {
          expect(() => check(...groups.slice(0, -2)), `“${claim}” of ${textOf(event)}`).not.toThrow();
          return '…';
        });
      }
      expect(unread).not.toMatch(/\d|\.example|\bX[A-Z]\b/);
    }
  });

  it.each([
    ['XA', /network's own resolver that does it/],
    ['XA', /comes on top of an older block of lied.example.*failed in this way.*Another \d+ failed in other ways/],
    ['XA', /a further method was used on lied.example: TLS/],
    ['XB', /forged.example was blocked.*points to tampering on the way/],
    ['XB', /old.example has been blocked.* since at least .*When it began is not known/],
    ['XC', /range 192.31.196.0\/24.*collateral.* 1 other site there went on working: hosted5.example/],
    ['XH', /^Address range 192.31.196.0\/24 blocked in XH, with .*The block follows.*probably collateral/m],
    ['XD', /listed0.example worked again earlier/],
    ['XE', /repeatedly blocked.*kept a schedule/],
    ['XF', /^https:\/\/blog.example\/post blocked in XF/m],
    ['XF', /In the same days, a block of shared.example began in XG/],
    ['XG', /^slow.example slowed in XG. slow.example has been slowed/m],
  ])('%s says %s', (probe_cc, claim) => {
    expect(toldIn(probe_cc)).toMatch(claim);
  });

  const period = `since=${toIso(START)}&until=${toIso(END)}`;
  const reportOf = async (code: string) => (await app.request(`/api/v1/countries/${code}/report?${period}`)).text();

  it("a report's first paragraph tells of the provider, its collateral and what it spared", async () => {
    expect(/class="lead">(.*?)</s.exec(await reportOf('XC'))![1]).toMatch(
      /have been blocked on .*AS64496.*address range 192.31.196.0\/24.*collateral.*hosted5.example/,
    );
  });

  it('a report tells two methods on one site as one finding', async () => {
    const findings = /<h2>Findings.*?<figure>/s.exec(await reportOf('XA'))![0];
    expect([findings.match(/<h3>/g)!.length, findings.match(/Confidence is/g)!.length]).toEqual([1, 2]);
  });

  it('findings of several countries count a slowed site apart, and name a blocked page', async () => {
    const found = await get(`countries/xf,XG/findings?group_by=site&${period}`);
    expect(found.filter(({ n_blocks }) => n_blocks > 0)).toMatchObject([
      { probe_cc: 'XF', key: 'blog.example', inputs: ['https://blog.example/post'] },
      { probe_cc: 'XF', key: 'shared.example', inputs: [] },
      { probe_cc: 'XG', key: 'shared.example', n_sites_blocked: 1 },
      { probe_cc: 'XG', key: 'slow.example', n_sites_blocked: 0, n_sites_slowed: 1 },
    ]);
  });
});

// What looks like a block and is none.
import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../../../cli/synthetic/random.js';
import { cause, change, loss, PUBLIC_RESOLVER_ASN, silence } from '../../../../cli/synthetic/world.js';
import { DAY, HOUR, MINUTE, stepsOf } from '../../../../functions/platform/time.js';
import {
  A,
  alertsOf,
  during,
  eventsOf,
  hostOf,
  hoursAfterOnset,
  ofKind,
  ONSET,
  START,
  URLS,
  urlsOf,
  visit,
  visitsIn,
} from '../../../support/model.js';

const SEEDS = [1, 2, 3];
const DOZEN = [...'ABCDEFGHIJKL'].map((letter) => `X${letter}`);
const kindsOf = (visits: Parameters<typeof eventsOf>[0]) => [...new Set(eventsOf(visits).map(({ kind }) => kind))];

describe.each(SEEDS)('the weather (%i)', (seed) => {
  test.each([0.25, 0.1])('a share of failures that goes from 0.24 to %d is nothing', (share) => {
    const influences = [
      loss(0.24, { urls: [A], range: { from: 0, to: ONSET } }),
      loss(share, { urls: [A], range: during(Infinity) }),
    ];
    expect(ofKind(eventsOf(visitsIn(['XA'], influences, {}, seed)), 'blocking', 'standing')).toEqual([]);
  });

  test('an app that fails more in a dozen countries, days apart, alerts nobody', () => {
    const influences = DOZEN.map((probe_cc, index) =>
      loss(0.25, { probe_cc, urls: [A], range: during(Infinity, index * 16 - 100) }),
    );
    const events = eventsOf(visitsIn(DOZEN, influences, { urls: URLS.slice(0, 2) }, seed));
    expect(ofKind(events, 'blocking')).toEqual([]);
    expect(ofKind(events, 'suspected').length).toBeGreaterThan(5);
  });

  test('a local site that fails the helper as often as the probes is down', () => {
    const overloaded = change({ urls: [A], range: during(48) }, (_, random) =>
      random.chance(0.8) ? { outcome: random.chance(0.6) ? 'site_down' : 'tcp_timeout' } : {},
    );
    expect(kindsOf(visitsIn(['XA'], [overloaded], {}, seed))).toSatisfy(
      (kinds) => kinds.includes('site_down') && !kinds.includes('blocking'),
    );
  });

  test('a firewall that drops five unrelated countries in one hour blocks none, while two countries may block at once', () => {
    const dropping = (countries: string[]) =>
      visitsIn(
        DOZEN,
        countries.map((probe_cc) => cause('tcp_timeout', { probe_cc, urls: [A], range: during(30) })),
        { urls: URLS.slice(0, 2) },
        seed,
      );
    expect(alertsOf(dropping(DOZEN.slice(0, 5)))).toEqual([]);
    expect(alertsOf(dropping(DOZEN.slice(0, 2)))).toHaveLength(2);
  });
});

describe.each(SEEDS)('one source (%i)', (seed) => {
  const honest = visitsIn(['XA'], [], {}, seed);
  const timer = (range = during(96)) =>
    stepsOf(range, HOUR).map((hour) => hour + seededRandom(seed + hour).between(0, 15 * MINUTE));

  test.each(['tls_reset', 'dns_injection', 'tcp_timeout'] as const)(
    'with no id, two resolvers and %s is at most suspected',
    (outcome) => {
      const lone = timer().map((time, index) =>
        visit(time, A, outcome, index % 2 ? { resolver_asn: PUBLIC_RESOLVER_ASN } : {}),
      );
      expect(ofKind(eventsOf([...honest, ...lone]), 'blocking', 'standing')).toEqual([]);
    },
  );

  test('on which nothing works for days is never promoted', () => {
    const broken = timer().flatMap((time) => URLS.map((url) => visit(time, url, 'tcp_timeout')));
    expect(alertsOf([...honest, ...broken])).toEqual([]);
  });

  test('that is alone on its network, with no id and on a timer, shows nothing, while as many strangers do', () => {
    const random = seededRandom(seed);
    const range = { from: START, to: ONSET + 3 * DAY };
    const byChance = timer(range).map(() => random.between(range.from, range.to));
    const kinds = (times: number[], fails: (time: number) => boolean) =>
      ofKind(
        eventsOf(times.map((time) => visit(time, A, fails(time) ? 'tls_reset' : 'ok'))),
        'blocking',
        'standing',
      ).map(({ kind }) => kind);
    expect(
      [timer(range), byChance].flatMap((times) => [
        kinds(times, (time) => time >= ONSET),
        kinds(times, (time) => time < ONSET),
      ]),
    ).toEqual([[], [], ['blocking'], ['standing']]);
  });

  test('cannot explain where a crowd has gone, so a few sessions without an id show the block', () => {
    const before = stepsOf({ from: START, to: ONSET }, 5 * HOUR);
    const after = stepsOf(during(8), HOUR).map((time) => visit(time, A, 'tls_reset'));
    const past = (gap: number) => before.flatMap((time) => [visit(time, A, 'ok'), visit(time + gap, A, 'ok')]);
    expect(alertsOf([...past(10 * MINUTE), ...after])).toMatchObject([{ targets: [hostOf(A)] }]);
    expect(alertsOf([...past(HOUR), ...after])).toEqual([]);
  });

  test('cannot have sent sessions that are minutes apart, though each tests other sites of a provider', () => {
    const hosted = urlsOf('hosted', 12);
    const at = (time: number, url: string, outcome: 'ok' | 'tls_reset') => ({
      ...visit(time, url, outcome),
      atProvider: true,
    });
    const past = stepsOf({ from: START, to: ONSET }, 6 * HOUR).flatMap((sessionStart) => [
      ...hosted.map((url) => at(sessionStart, url, 'ok')),
      ...URLS.map((url) => visit(sessionStart, url, 'ok')),
    ]);
    const failing = (gap: number) =>
      hosted.flatMap((url, index) => {
        const time = ONSET + Math.floor(index / 2) * gap;
        return [at(time, url, 'tls_reset'), ...URLS.map((other) => visit(time, other, 'ok'))];
      });
    expect(alertsOf([...past, ...failing(10 * MINUTE)])).toHaveLength(1);
    expect(alertsOf([...past, ...failing(HOUR)])).toEqual([]);
  });

  const forged = (outcome: 'ok' | 'tls_reset', count: number, gap: number, sendsId: boolean, from = ONSET) =>
    Array.from({ length: count }, (_, index) =>
      visit(from + index * gap, A, outcome, { name: `forger ${index}`, sendsId }),
    );

  test.each([
    ['in a burst', 20, true],
    ['in a burst, with no id', 20, false],
    ['over hours, among established sources', 15 * MINUTE, true],
  ])('that makes up 24 failures %s alerts nobody', (_, gap, sendsId) => {
    expect(alertsOf([...honest, ...forged('tls_reset', 24, gap, sendsId)])).toEqual([]);
  });

  test.each([20, 10 * MINUTE])('that makes up 20 successes, %i seconds apart, ends no block', (gap) => {
    const blocked = visitsIn(['XA'], [cause('tls_reset', { urls: [A], range: during(Infinity) })], {}, seed);
    const alerts = alertsOf([...blocked, ...forged('ok', 20, gap, true, ONSET + 50 * HOUR)]);
    expect(alerts).toMatchObject([{ blocks: [{ ends: [] }] }]);
  });

  test('is not what newcomers are, if nobody contradicts them', () => {
    const alerts = alertsOf([
      ...honest.filter(({ time }) => time < ONSET - 6 * HOUR),
      ...forged('tls_reset', 12, 20 * MINUTE, true),
    ]);
    expect(alerts).toMatchObject([{ targets: [hostOf(A)] }]);
    expect(hoursAfterOnset(alerts[0]!.detected_at)).toBeLessThanOrEqual(2);
  });
});

test.each([
  [2, 'suspected'],
  [3, 'blocking'],
])('%i probes that fail on a site for hours make it %s', (failing, kind) => {
  const visits = stepsOf(during(24, -20), HOUR).flatMap((hour) =>
    Array.from({ length: hour < ONSET ? 4 : failing }, (_, probe) =>
      visit(hour + probe * 6 * MINUTE, A, hour < ONSET ? 'ok' : 'tls_reset', { name: `${probe}`, sendsId: true }),
    ),
  );
  expect(kindsOf(visits)).toEqual([kind]);
});

test.each(SEEDS)('chance timeouts after probes were cut off do not borrow the evidence of that outage (%i)', (seed) => {
  const cutOff = change({ range: during(36) }, () => ({ outcome: 'dns_nxdomain' }));
  const kinds = kindsOf(visitsIn(['XA'], [loss(0.02), silence({ range: during(36) }, 0.2), cutOff], {}, seed));
  expect(kinds).toContain('network_fault');
  expect(kinds).not.toContain('blocking');
});

test.each([1, 2, 3, 4, 5, 6])(
  'a probe that ran day and night is switched off, and the night in which the others rest is no shutdown (%i)',
  (seed) => {
    const random = seededRandom(seed);
    const networks = [0.5, 0.15, 5].map((sessionsPerHour, index) => ({
      probe_cc: index < 2 ? 'XA' : 'XB',
      probe_asn: 64500 + index,
      probes: 10,
      sessionsPerHour,
      peakHour: 4,
    }));
    const busy = Array.from({ length: 800 }, () =>
      visit(random.between(START, ONSET), A, 'ok', { sendsId: seed % 2 === 0 }),
    );
    expect(alertsOf([...visitsIn([], [], { networks, urls: [A] }, seed), ...busy])).toEqual([]);
  },
);

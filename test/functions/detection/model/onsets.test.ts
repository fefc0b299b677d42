// What real series hold, and the model must find.
import { describe, expect, test } from 'vitest';
import { PROVIDER_PREFIX, type Visit } from '../../../../cli/synthetic/measurement.js';
import { seededRandom } from '../../../../cli/synthetic/random.js';
import { cause, change, loss, spells } from '../../../../cli/synthetic/world.js';
import { DAY, HOUR, startOfDay, stepsOf } from '../../../../functions/platform/time.js';
import {
  A,
  alertsOf,
  B,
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

test.each(SEEDS)(
  'a domain with a year of thin, good votes is blocked whole, beside one name that always was (%i)',
  (seed) => {
    const random = seededRandom(seed);
    const names = ['en', 'fr', 'de', 'es'].map((language) => `https://${language}.lexicon.example/`);
    const test = (time: number, url: string, isBlocked: boolean) =>
      visit(time, url, isBlocked ? 'dns_nxdomain' : 'ok', { probe_asn: 64500 + random.between(0, 3) });
    const past = stepsOf({ from: ONSET - 365 * DAY, to: ONSET - DAY }, DAY).filter(() => random.chance(0.3));
    const events = eventsOf([
      ...past.map((day) => test(day, random.pick(names), false)),
      ...past.filter(() => random.chance(0.4)).map((day) => test(day + HOUR, 'https://zh.lexicon.example/', true)),
      ...stepsOf(during(24), HOUR).flatMap((hour) =>
        [0, 1500].map((second) => test(hour + second, random.pick(names), true)),
      ),
    ]);
    expect(ofKind(events, 'standing', 'blocking')).toMatchObject([
      { kind: 'standing', targets: ['zh.lexicon.example'] },
      { kind: 'blocking', targets: names.map(hostOf).sort(), started_at: ONSET },
    ]);
    expect(hoursAfterOnset(ofKind(events, 'blocking')[0]!.detected_at)).toBeLessThanOrEqual(4);
  },
);

test.each(SEEDS)('a site that timed out one time in four, in runs, and now always does, is blocked (%i)', (seed) => {
  const flaky = spells({ urls: [A] }, { chance: 1, worst: 0.5, hours: 24 });
  const alerts = alertsOf(
    visitsIn(['XA'], [flaky, cause('tcp_timeout', { urls: [A], range: during(Infinity) })], { urls: [A, B] }, seed),
  );
  expect(alerts).toMatchObject([{ targets: [hostOf(A)], ended_at: null }]);
  expect(hoursAfterOnset(alerts[0]!.detected_at)).toSatisfy((hours: number) => hours > 0 && hours <= 30);
});

test('a partial block that becomes total is a further event', () => {
  const partial = cause('tls_reset', { urls: [A], range: during(Infinity, -120) }, 0.4);
  const networks = [{ probe_cc: 'XA', probe_asn: 64500, probes: 60, sessionsPerHour: 2 }];
  const range = { from: START, to: START + 22 * DAY };
  const total = cause('tls_reset', { urls: [A], range: during(Infinity, 200) });
  const alerts = alertsOf(visitsIn(['XA'], [partial, total], { networks, range }));
  expect(alerts.map(({ started_at }) => Math.round(hoursAfterOnset(started_at) / 40) * 40)).toEqual([-120, 200]);
});

describe('sites with no past', () => {
  const added = urlsOf('added', 60);
  const directive = (from: number) =>
    visitsIn(
      ['XA'],
      [
        cause('dns_injection', { urls: added }),
        (each) => (added.includes(each.url) && each.time < from ? undefined : each),
      ],
      {
        urls: [...URLS, ...added],
        urlShare: (url) => (added.includes(url) ? 0.05 : 1),
      },
    );

  test.each([
    ['after a week of history are first seen', ONSET, true],
    ['from the first day are not', START, false],
  ])('that are blocked by one method are one event, and %s', (_, from, is_new) => {
    const events = ofKind(eventsOf(directive(from)), 'standing', 'blocking');
    expect(events).toMatchObject([{ kind: 'standing', targets: expect.toSatisfy(({ length }) => length > 55) }]);
    expect(new Set(events[0]!.blocks.map((block) => block.is_new))).toEqual(new Set([is_new]));
  });

  const hourly = (hours: number, after: number, outcome: Visit['outcome'], probe_asn: number) =>
    stepsOf(during(hours, after), HOUR).map((time) =>
      visit(time, A, outcome, { probe_asn, name: `${probe_asn} ${time % 7}`, sendsId: true }),
    );

  test.each(['tls_reset', 'dns_injection'] as const)(
    'end when they work, also if only other networks say so (%s)',
    (how) => {
      const events = eventsOf([...hourly(48, -48, how, 64500), ...hourly(60, 0, 'ok', 64501)]);
      expect(events).toMatchObject([{ kind: 'standing', ended_at: ONSET }]);
    },
  );

  const declaredOn = (events: ReturnType<typeof eventsOf>, asn: number) =>
    events.flatMap(({ kind, blocks }) =>
      blocks.flatMap((block) => (block.probe_asn === asn ? { kind, at: block.detected_at } : [])),
    );

  test.each([false, true])(
    'gain a further network on the next day, though it has gone silent by then (checkpoints: %s)',
    (viaCheckpoints) => {
      const visits = [...hourly(96, -72, 'tls_reset', 64500), ...hourly(6, 0, 'tls_reset', 64501)];
      const events = eventsOf(visits, { viaCheckpoints });
      expect(events).toHaveLength(1);
      expect(declaredOn(events, 64501)).toEqual([{ kind: 'standing', at: startOfDay(ONSET) + DAY + HOUR }]);
    },
  );

  test('do not delay an onset on a network where they worked', () => {
    const standing = hourly(96, -72, 'tls_reset', 64500);
    const events = eventsOf([...standing, ...hourly(72, -72, 'ok', 64501), ...hourly(24, 0, 'tls_reset', 64501)]);
    expect(declaredOn(events, 64501)).toEqual([
      { kind: 'blocking', at: expect.toSatisfy((at: number) => hoursAfterOnset(at) <= 4) },
    ]);
  });

  test('are one event though each network blocks them in its own way', () => {
    const methods = ['dns_injection', 'tls_reset'] as const;
    const networks = methods.map((_, index) => ({
      probe_cc: 'XA',
      probe_asn: 64500 + index,
      probes: 24,
      sessionsPerHour: 0.7,
    }));
    const influences = [
      ...methods.map((how, index) => cause(how, { urls: added, asns: [64500 + index] })),
      (each: Visit) => (added.includes(each.url) && each.time < ONSET ? undefined : each),
    ];
    const world = { networks, urls: [...URLS, ...added], urlShare: (url: string) => (added.includes(url) ? 0.05 : 1) };
    expect(ofKind(eventsOf(visitsIn(['XA'], influences, world)), 'standing', 'blocking')).toHaveLength(1);
  });

  test('do not end by a network on which they worked all along', () => {
    const events = eventsOf([...hourly(48, -48, 'tls_reset', 64500), ...hourly(300, -48, 'ok', 64501)]);
    expect(ofKind(events, 'standing')).toMatchObject([{ ended_at: null }]);
  });

  test.each([1, 2, 3, 4, 5, 6])('that let one observer in five through neither end nor begin (%i)', (seed) => {
    const leaky = change({ urls: [A] }, (_, random) => (random.chance(0.8) ? { outcome: 'tls_reset' } : {}));
    const events = ofKind(eventsOf(visitsIn(['XA'], [leaky], {}, seed)), 'standing', 'blocking');
    expect(events).toMatchObject([{ kind: 'standing', ended_at: null }]);
  });
});

describe('a cause', () => {
  const [hosted, newsrooms] = [urlsOf('hosted', 27), urlsOf('newsroom', 2)];
  const world = {
    urls: [...URLS, ...hosted, ...newsrooms],
    urlShare: (url: string) => (hosted.includes(url) ? 0.15 : 1),
  };

  test.each(SEEDS)(
    'a provider is one event that names it and ends, and newsrooms of the same hours are another (%i)',
    (seed) => {
      const influences = [
        change({ urls: hosted }, () => ({ atProvider: true })),
        cause('tcp_timeout', { urls: hosted, range: during(48) }),
        cause('tls_reset', { urls: newsrooms, range: during(Infinity, seed - 2) }),
      ];
      const alerts = alertsOf(visitsIn(['XA'], influences, world, seed)).sort(
        (a, b) => a.targets.length - b.targets.length,
      );
      expect(alerts).toMatchObject([
        { targets: newsrooms.map(hostOf), ended_at: null, blocks: [{ cause: '' }, { cause: '' }] },
        { targets: hosted.map(hostOf).sort() },
      ]);
      expect(new Set(alerts[1]!.blocks.map((block) => block.cause))).toEqual(new Set([`${PROVIDER_PREFIX}.0/24`]));
      expect(Math.abs(hoursAfterOnset(alerts[1]!.ended_at) - 48)).toBeLessThanOrEqual(3);
    },
  );

  test('is not named when some of the sites on an address are blocked, and the others work', () => {
    const influences = [
      change({ urls: hosted }, () => ({ hoster: 'shared' })),
      cause('tls_reset', { urls: hosted.slice(0, 9), range: during(48) }),
    ];
    const alerts = alertsOf(visitsIn(['XA'], influences, world));
    expect(alerts).toMatchObject([{ targets: hosted.slice(0, 9).map(hostOf) }]);
    expect(alerts[0]!.blocks.filter((block) => block.cause !== '')).toEqual([]);
  });
});

test('a suspicion becomes a block under the same id when further sources bear it out', () => {
  const lone = stepsOf(during(6), HOUR).map((time) => visit(time, A, 'tls_reset', { sendsId: true }));
  const others = visitsIn(['XA'], [cause('tls_reset', { urls: [A], range: during(Infinity) })]).filter(
    ({ time }) => time < ONSET || time > during(6).to,
  );
  const early = eventsOf([...others.filter(({ time }) => time < ONSET), ...lone]);
  expect(early).toMatchObject([
    { kind: 'suspected', blocks: [{ scopes: expect.toSatisfy(([best]) => best.scope === 'newcomers') }] },
  ]);
  expect(eventsOf([...others, ...lone])).toMatchObject([
    { kind: 'blocking', event_id: early[0]!.event_id, started_at: ONSET },
  ]);
});

test('a decision keeps the scopes that were weighed, the winner first', () => {
  const [event] = alertsOf(
    visitsIn(['XA', 'XB'], [cause('tls_reset', { probe_cc: 'XA', urls: [A], range: during(48) })]),
  );
  const { scopes } = event!.blocks[0]!;
  expect(scopes[0]).toEqual({
    kind: 'blocking',
    scope: `site ${hostOf(A)}`,
    score: expect.toSatisfy((score) => score >= 0),
  });
  expect(scopes.map(({ scope }) => scope)).toEqual(expect.arrayContaining(['other countries', 'thin past']));
  expect(scopes.map(({ score }) => score)).toEqual(scopes.map(({ score }) => score).sort((a, b) => b - a));
});

test.each([1, 2, 3, 4])('each day from its checkpoint gives what one pass gives (%i)', (seed) => {
  const random = seededRandom(seed);
  const some = (hours: number) => during(random.between(3, hours), random.between(-100, 60));
  const influences = [
    cause('dns_injection', { probe_cc: 'XA', urls: [A, B], range: some(80) }),
    cause('tls_reset', { probe_cc: 'XB', urls: [B], range: { from: 0, to: some(4).to } }),
    cause('tcp_timeout', { urls: URLS.slice(-1), range: some(40) }),
    loss(0.4, { probe_cc: 'XC', range: some(60) }),
    spells({}, { chance: 0.1, worst: 0.5, hours: 30 }),
  ];
  const silent = some(60);
  const visits = visitsIn(['XA', 'XB', 'XC', 'XD'], influences, {}, seed).filter(
    ({ probe, time }) => probe.probe_cc !== 'XD' || time < silent.from || time >= silent.to,
  );
  const events = eventsOf(visits);
  expect(new Set(events.map(({ kind }) => kind)).size).toBeGreaterThan(3);
  expect(eventsOf(visits, { viaCheckpoints: true })).toEqual(events);
});

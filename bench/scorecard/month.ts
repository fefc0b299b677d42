import { fractionOf, seededRandom } from '../../cli/synthetic/random.js';
import { cause, isWithin, loss, PUBLIC_RESOLVER_ASN, reaches, silence, visitsOf } from '../../cli/synthetic/world.js';
import { DAY, HOUR, type Seconds, stepsOf, type TimeRange } from '../../functions/platform/time.js';
import { asnOf, asnsOf, COVERAGE, METHODS, networksOf, PLAIN, Plot, RANGE, SECURE, START, URLS } from './plot.js';
import { type Conditions, drawConditions, type Scenario } from './scenario.js';

function plantEvents(plot: Plot): void {
  const { random } = plot;
  const national = { probe_cc: 'XA', urls: plot.urls('XA', 3), range: plot.time(8, 96) };
  const methods = random.shuffled(METHODS);
  plot.event(
    'national',
    asnsOf('XA').map((asn, index) => [methods[index] ?? 'tls_reset', { ...national, asns: [asn] }]),
  );
  plot.block('short', { probe_cc: 'XA', urls: plot.urls('XA'), range: plot.time(16, 6) });
  plot.block('partial', { probe_cc: 'XB', urls: plot.urls('XB'), range: plot.time(9, 240) }, 'tls_reset', 1 / 3);
  plot.block('one network', { probe_cc: 'XB', asns: [asnOf('XB', 1)], urls: plot.urls('XB'), range: plot.time(22) });
  plot.block('blockpage', { probe_cc: 'XC', urls: PLAIN.slice(0, 1), range: plot.time(6, 120) }, 'http_blockpage');
  plot.block('thin', { probe_cc: 'XH', urls: plot.urls('XH'), range: plot.time(12, 240) });

  const staged = { probe_cc: 'XD', urls: plot.urls('XD', 2), range: plot.time(9, 288) };
  const stages = asnsOf('XD').map((asn, index) =>
    cause(random.pick(METHODS), {
      ...staged,
      asns: [asn],
      range: { ...staged.range, from: staged.range.from + index * 30 * HOUR },
    }),
  );
  plot.plant('staged', 'blocking', staged, ...stages);

  const isp = { probe_cc: 'XE', urls: plot.urls('XE'), range: plot.time(16, 144) };
  const injection = cause('dns_injection', isp);
  plot.plant('ISP resolvers', 'blocking', isp, (visit) =>
    visit.probe.resolver_asn === PUBLIC_RESOLVER_ASN ? visit : injection(visit, random),
  );

  const country = { probe_cc: 'XC', range: plot.time(17, 48) };
  plot.plant('national shutdown', 'shutdown', country, silence(country, 0.02));
  // What probes measure while they are cut off arrives once they are back.
  const network = { probe_cc: 'XA', asns: [asnOf('XA')], range: plot.time(24, 36) };
  plot.plant('network shutdown', 'shutdown', network, silence(network, 0.2), (visit) =>
    reaches(network, visit) ? { ...visit, outcome: 'dns_nxdomain', arrival: network.range.to + 2 * HOUR } : visit,
  );

  const lifted = { probe_cc: 'XF', urls: plot.urls('XF'), range: { from: 0, to: plot.time(18).from } };
  plot.plant('old block, lifted', 'standing', lifted, cause('tcp_timeout', lifted));
}

function plantStrangers(plot: Plot): void {
  const hourly = (range: TimeRange): Seconds[] =>
    stepsOf(range, HOUR).map((hour) => hour + plot.random.between(0, 3000));
  const everything = { probe_cc: 'XG', range: plot.time(10, 120) };
  plot.stranger('broken probe', everything, { starts: hourly(everything.range), outcome: 'tcp_timeout' });
  const oneSite = { probe_cc: 'XE', urls: plot.urls('XE'), range: plot.time(7, 96) };
  plot.stranger('probe with a filter', oneSite, { starts: hourly(oneSite.range), outcome: 'dns_nxdomain' });
  for (const [name, probe] of [
    ['AS0', { probe_asn: 0 }],
    ['country ZZ', { probe_cc: 'ZZ' }],
  ] as const) {
    const reach = { probe_cc: 'XI', urls: plot.urls('XI'), range: plot.time(20, 24) };
    for (const index of [1, 2, 3, 4]) {
      plot.stranger(`${name} ${index}`, reach, {
        ...probe,
        starts: hourly(reach.range).slice(0, 6),
        outcome: 'tls_reset',
      });
    }
  }
  // Travellers' VPNs show them the blockpage of XC.
  const foreign = { probe_cc: 'XG', urls: PLAIN.slice(0, 1), range: plot.time(22, 48) };
  plot.decoy('foreign blockpage', foreign, () => ({ outcome: 'http_blockpage' }));

  for (const [probe_cc, ownReport] of [
    ['XJ', false],
    ['XI', true],
  ] as const) {
    const reach = { probe_cc, urls: plot.urls(probe_cc), range: plot.time(14, 6) };
    const probe = { probe_cc, probe_asn: asnOf(probe_cc), resolver_asn: asnOf(probe_cc), software_version: '5.1.0' };
    const visit = {
      probe: { ...probe, name: `repeater ${probe_cc}`, sendsId: plot.sendsId },
      url: reach.urls[0] ?? '',
      ownReport,
    };
    plot.plant(`repeating session ${probe_cc}`, 'decoy', reach);
    for (let time = reach.range.from; time < reach.range.to; time += 60) {
      plot.extraVisits.push({ ...visit, outcome: 'tls_reset', time, sessionStart: reach.range.from });
    }
  }
}

function plantDecoys(plot: Plot): void {
  const [downUrl = '', movedUrl = ''] = plot.worldUrls;
  const lossy = { probe_cc: 'XB', asns: [asnOf('XB', 2)] };
  plot.plant('lossy network', 'decoy', lossy, loss(0.2, lossy));
  const badDays = { probe_cc: 'XC', asns: [asnOf('XC')], range: plot.time(24, 72) };
  plot.plant('bad days of a network', 'decoy', badDays, loss(0.25 + plot.random.next() * 0.3, badDays));
  plot.decoy('site down', { urls: [downUrl], range: plot.time(5, 20) }, () => ({ outcome: 'site_down' }));
  plot.decoy('site down but for the helper', { urls: [downUrl], range: plot.time(19, 14) }, () => ({
    outcome: 'tcp_timeout',
  }));
  plot.decoy('control fails', { range: plot.time(11, 10) }, ({ url }) => ({
    controlFailed: true,
    moved: url === movedUrl,
  }));
  plot.decoy('refusing server', { probe_cc: 'XD', urls: plot.urls('XD'), range: plot.time(23) }, () => ({
    outcome: 'server_refusal',
  }));

  const release = { range: plot.time(23, 96) };
  plot.decoy('defective release', release, ({ probe, url, outcome }) =>
    fractionOf(probe.name, 'upgrade') < 0.35
      ? { probe: { ...probe, software_version: '5.3.0' }, outcome: url === movedUrl ? 'tls_reset' : outcome }
      : {},
  );

  const old = { probe_cc: 'XD', urls: plot.urls('XD') };
  const shift = plot.time(4).from;
  plot.decoy('resolver mix', { probe_cc: 'XD' }, (visit) => {
    const usesIsp =
      fractionOf(visit.probe.name, 'resolver') < (visit.time < shift || visit.time > shift + 20 * DAY ? 0.15 : 0.9);
    const probe = { ...visit.probe, resolver_asn: usesIsp ? visit.probe.probe_asn : PUBLIC_RESOLVER_ASN };
    return { probe, outcome: usesIsp && reaches(old, visit) ? 'dns_nxdomain' : visit.outcome };
  });
  plot.decoy('new fingerprint', { probe_cc: 'XE', urls: PLAIN.slice(1) }, () => ({ outcome: 'subtle_blockpage' }));

  const outage = { range: { from: START + 21 * DAY + 3 * HOUR, to: START + 21 * DAY + 12 * HOUR } };
  plot.plant('collector outage', 'decoy', outage, silence(outage, 0.05));
}

/** Thirty days of ten countries, with ten events that should page and every kind of thing that should not. */
export function monthOf(seed: number, conditions: Conditions = {}): Scenario {
  const random = seededRandom(seed);
  const { volume, noise, idShare, releases } = drawConditions(random, conditions);
  const plot = new Plot(random, random.chance(idShare), random.shuffled(SECURE).slice(0, 2));
  plantEvents(plot);
  plantStrangers(plot);
  plantDecoys(plot);

  const networks = networksOf(COVERAGE, asnOf, { random, volume });
  const influences = [loss(noise), ...plot.influences];
  const world = {
    range: RANGE,
    networks,
    urls: URLS,
    urlShare: 0.85,
    idShare,
    influences,
    releases,
  };

  // Half a day is never loaded, and a day is loaded without XB.
  const gap = { from: START + 3 * DAY, to: START + 3.5 * DAY };
  const partly = { from: START + 28 * DAY, to: START + 29 * DAY };
  const countries = Object.keys(COVERAGE).filter((probe_cc) => probe_cc !== 'XB');
  plot.plant('hours not loaded', 'decoy', { range: gap });
  plot.plant('country not loaded', 'decoy', { probe_cc: 'XB', range: partly });
  return {
    range: RANGE,
    visits: [...visitsOf(world, random), ...plot.extraVisits].filter(({ time }) => isWithin(time, RANGE)),
    planted: plot.planted,
    loads: [
      { from: START, to: gap.from },
      { from: gap.to, to: partly.from },
      { ...partly, countries },
      { from: partly.to, to: RANGE.to },
    ],
    quietUntil: START + 3 * DAY,
    newFingerprint: { from: START + 13 * DAY, probe_cc: 'XE' },
  };
}

/** One thinly measured country, in which a block outlasts the detector's window. */
export function longBlockOf(seed: number, { volume = 1, noise = 0.02, idShare }: Conditions = {}, days = 90): Scenario {
  const random = seededRandom(`long ${seed}`);
  const range = { from: START, to: START + (days + 16) * DAY };
  const plot = new Plot(random, false, []);
  plot.block('long', { probe_cc: 'XK', urls: SECURE.slice(0, 1), range: plot.time(8, days * 24) });
  const networks = [0.3, 0.2].map((rate, index) => ({
    probe_cc: 'XK',
    probe_asn: asnOf('XK', index),
    probes: 8,
    sessionsPerHour: rate * volume,
  }));
  const world = { range, networks, urls: SECURE.slice(0, 2), idShare, influences: [loss(noise), ...plot.influences] };
  return { range, visits: [...visitsOf(world, random)], planted: plot.planted, loads: [range], quietUntil: START };
}

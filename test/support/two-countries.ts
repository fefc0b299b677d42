import { seededRandom } from '../../cli/synthetic/random.js';
import { cause, visitsOf } from '../../cli/synthetic/world.js';
import { HOUR } from '../../functions/platform/time.js';

/** XA and XB, with one network each, block the first and the second of six sites. `onset` and `end` are hours after `start`. */
export function twoCountries({
  start,
  onset,
  end,
  sessionsPerHour,
}: Record<'start' | 'onset' | 'end' | 'sessionsPerHour', number>) {
  const hours = (from: number, to: number) => ({ from: start + from * HOUR, to: start + to * HOUR });
  const urls = [...'abcdef'].map((name) => `https://${name}.example/`);
  const networks = ['XA', 'XB'].map((probe_cc, index) => ({
    probe_cc,
    probe_asn: 64500 + index,
    probes: 20,
    sessionsPerHour,
  }));
  const influences = networks.map(({ probe_cc }, index) =>
    cause('tls_reset', { probe_cc, urls: [urls[index]!], range: hours(onset, 99) }),
  );
  return { hours, urls, visits: [...visitsOf({ range: hours(0, end), urls, networks, influences }, seededRandom(1))] };
}

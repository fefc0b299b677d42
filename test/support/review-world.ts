import { tinyVisits } from '../../cli/synthetic/demo-world.js';
import type { Visit } from '../../cli/synthetic/measurement.js';
import { DAY, HOUR } from '../../functions/platform/time.js';

export const END = Date.UTC(2026, 2, 9) / 1000;

/** Two days of a country in which, for the last twelve hours, only one probe tries a site, and fails. */
function loneFailures(probe_cc: string, probe_asn: number): Visit[] {
  const site = `lone-${probe_cc.toLowerCase()}.example`;
  return Array.from({ length: 48 * 3 }, (_, run): Visit[] => {
    const [hour, index] = [Math.floor(run / 3), run % 3];
    const isLone = index === 0;
    const name = `${probe_cc}/${index}`;
    const probe = { probe_cc, probe_asn, resolver_asn: probe_asn, software_version: '5.2.0', name, sendsId: true };
    const sessionStart = END - 2 * DAY + hour * HOUR + index * 600;
    const sites = [...(isLone || hour < 36 ? [site] : []), 'shop.example', 'weather.example'];
    return sites.map((hostname, place) => ({
      ...{ probe, url: `https://${hostname}/`, time: sessionStart + place, sessionStart },
      outcome: hostname === site && hour >= 36 ? 'tls_reset' : 'ok',
    }));
  }).flat();
}

/** A block in XA, and a suspected one in each of XB and XC. */
export const reviewVisits = (): Visit[] => [
  ...tinyVisits({ endsAt: END }),
  ...loneFailures('XB', 64500),
  ...loneFailures('XC', 64504),
];

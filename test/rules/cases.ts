import type { Observed, Row } from '../support/observed.js';

export interface Case extends Observed {
  name: string;
  /** Top rules, as `layer.id`, or `~layer.id` for one that wins on some endpoint without being the top. */
  rules: string;
  /** The verdict, then the mechanism if any. */
  says: string;
  /** Other measurements in the same hour. */
  beside?: Observed[];
  columns?: Row;
  /** The verdicts on its other targets. */
  also?: Record<string, string>;
}

export const FINGERPRINTS = [
  'dns.local nat XA,XB full 192.88.99.66',
  'dns.foreign isp XC full 192.88.99.67',
  'dns.foreign_private nat XC full 10.10.34.35',
  'dns.product prod XC full 192.88.99.68',
  'dns.cname isp XA full Notice.ISP.example',
  'dns.prefix isp XA prefix 192.88.98.',
  'dns.contains isp XA contains .filter.',
  'dns.regexp isp XA regexp ^Block\\d+\\.example$',
  'dns.also_hosts_sites isp XA full 192.88.99.69',
  'dns.fp fp - full 192.88.99.69',
  'local nat XA',
  'foreign nat XC',
  'foreign_sure nat/10 XC',
  'school inst XC',
  'product prod -',
  'vague vbw -',
  'parked fp -',
];

/** The same measurement from two other networks, which is enough to agree on a fact. */
export const onTwoNetworks = (other: Observed): Observed[] =>
  [64510, 64511].map((probe_asn) => ({ ...other, common: { ...other.common, probe_asn } }));

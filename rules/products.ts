import { arrayOf, literal } from './sql-text.js';

/** Filtering products, by a word in the name, notes or pattern of a fingerprint, or in the issuer of a certificate. */
const PRODUCTS: Readonly<Record<string, readonly string[]>> = {
  AdGuard: ['adguard'],
  Allot: ['allot'],
  Barracuda: ['barracuda'],
  'Blue Coat': ['bluecoat', 'blue coat', 'cacheflow'],
  'Check Point': ['checkpoint', 'check point'],
  'Cisco Meraki': ['ciscomeraki', 'meraki'],
  'Cisco Umbrella': ['opendns', 'cisco umbrella'],
  CleanBrowsing: ['cleanbrowsing'],
  CloudVeil: ['cloudveil'],
  'Comodo Secure DNS': ['comodo_securedns'],
  Cyberoam: ['cyberoam'],
  'Dr.Web': ['drweb'],
  ESET: ['eset'],
  FlashStart: ['flashstart'],
  Forcepoint: ['forcepoint', 'websense'],
  Fortinet: ['fortinet', 'fortiguard', 'fortigate', 'fortidns'],
  iboss: ['iboss'],
  Juniper: ['juniper'],
  Kaspersky: ['kaspersky'],
  'Kerio Control': ['kerio'],
  Lightspeed: ['lightspeed'],
  McAfee: ['mcafee'],
  Nawala: ['nawala'],
  NetPolice: ['netpolice'],
  Netsweeper: ['netsweeper'],
  NextDNS: ['nextdns'],
  'Palo Alto Networks': ['paloaltonetworks', 'paloalto', 'palo alto networks'],
  'Pi-hole': ['pihole'],
  SafeDNS: ['safedns'],
  Securly: ['securly', 'securely_'],
  SonicWall: ['sonicwall'],
  Sophos: ['sophos'],
  Squid: ['squid'],
  SquidGuard: ['squidguard'],
  'Trend Micro': ['trend_micro', 'trend micro'],
  Untangle: ['untangle'],
  'VAS Experts': ['vasexperts'],
  WatchGuard: ['watchguard', 'dnswatch'],
  WireFilter: ['wirefilter'],
  Zscaler: ['zscaler'],
  Zyxel: ['zyxel'],
};

const WORDS = Object.entries(PRODUCTS).flatMap(([product, words]) => words.map((word) => ({ product, word })));

/** SQL for the product that a text names first, or the empty string. The word must stand alone: `reset` is not ESET. */
export function productSql(text: string): string {
  const words = WORDS.map(({ word }) => word);
  const pattern = literal(`(?:^|[^a-z])(${words.join('|')})(?:[^a-z]|$)`);
  return `transform(extract(lower(${text}), ${pattern}), ${arrayOf(words)}, ${arrayOf(WORDS.map(({ product }) => product))}, '')`;
}

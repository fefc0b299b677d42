import { arrayOf } from './sql-text.js';
import { siteOf, siteSql } from './targets.js';

interface Service {
  /** The nettests that try its app. Each is also the site of its targets. */
  readonly apps: readonly string[];
  readonly websites: readonly string[];
  /** Citizen Lab's code for the app, since its lists hold only URLs. */
  readonly category: 'COMT' | 'ANON';
}

/** What people know as one thing, and we measure as apps and as websites. */
export const APP_SERVICES: Readonly<Record<string, Service>> = {
  signal: { apps: ['signal'], websites: ['signal.org'], category: 'COMT' },
  whatsapp: { apps: ['whatsapp'], websites: ['whatsapp.com'], category: 'COMT' },
  telegram: { apps: ['telegram'], websites: ['telegram.org'], category: 'COMT' },
  facebook_messenger: { apps: ['facebook_messenger'], websites: ['messenger.com'], category: 'COMT' },
  tor: { apps: ['tor', 'vanilla_tor', 'torsf'], websites: ['torproject.org'], category: 'ANON' },
  psiphon: { apps: ['psiphon'], websites: ['psiphon.ca', 'psiphon3.com'], category: 'ANON' },
  riseupvpn: { apps: ['riseupvpn'], websites: ['riseup.net'], category: 'ANON' },
  openvpn: { apps: ['openvpn'], websites: ['openvpn.net'], category: 'ANON' },
};

const SERVICE_OF_SITE = new Map(
  Object.entries(APP_SERVICES).flatMap(([name, { apps, websites }]) =>
    [...apps, ...websites].map((site) => [site, name] as const),
  ),
);

/** `telegram` for `telegram`, `telegram/web`, `telegram.org` and `t.me`. A site with no app is its own service. */
export function serviceOf(siteOrTarget: string): string {
  const site = siteOf(siteOrTarget);
  return SERVICE_OF_SITE.get(site) ?? site;
}

/** `serviceOf` as a SQL expression on `target`. */
export function serviceSql(): string {
  return `transform(${siteSql()}, ${arrayOf([...SERVICE_OF_SITE.keys()])}, ${arrayOf([...SERVICE_OF_SITE.values()])})`;
}

/** Every site of the service that has this name, site or target. */
export function sitesOfService(name: string): string[] {
  const service = serviceOf(name);
  const sites = [...SERVICE_OF_SITE].filter(([, owner]) => owner === service).map(([site]) => site);
  return sites.length > 0 ? sites : [service];
}

/** The categories of an app or a part of one. Empty for a website, whose categories come from the test lists. */
export function categoriesOfApp(siteOrTarget: string): string[] {
  const site = siteOf(siteOrTarget);
  return Object.values(APP_SERVICES).flatMap(({ apps, category }) => (apps.includes(site) ? [category] : []));
}

import { APPS } from './apps.js';
import { arrayOf } from './sql-text.js';

/**
 * The other hostnames of a service, by the name of its site. `www.` needs no entry. A name belongs here when the
 * service's own users reach it there or its pages cannot load without it; having the same owner is not enough.
 */
export const SERVICES: Readonly<Record<string, readonly string[]>> = {
  'bbc.com': ['bbc.co.uk'],
  'discord.com': ['discord.gg', 'discordapp.com', 'cdn.discordapp.com'],
  'facebook.com': ['m.facebook.com', 'web.facebook.com', 'fb.com', 'fbcdn.net', 'static.xx.fbcdn.net'],
  'instagram.com': ['i.instagram.com', 'cdninstagram.com', 'scontent.cdninstagram.com'],
  'linkedin.com': ['lnkd.in', 'static.licdn.com'],
  'reddit.com': ['old.reddit.com', 'redd.it', 'i.redd.it'],
  'telegram.org': ['web.telegram.org', 'core.telegram.org', 'desktop.telegram.org', 't.me', 'telegram.me'],
  'tiktok.com': ['m.tiktok.com', 'vm.tiktok.com'],
  'torproject.org': ['bridges.torproject.org', 'dist.torproject.org'],
  'twitter.com': [
    'x.com',
    'api.x.com',
    'mobile.twitter.com',
    'api.twitter.com',
    't.co',
    'abs.twimg.com',
    'pbs.twimg.com',
    'video.twimg.com',
  ],
  'whatsapp.com': ['web.whatsapp.com', 'api.whatsapp.com', 'whatsapp.net', 'wa.me'],
  'youtube.com': ['m.youtube.com', 'youtu.be', 'i.ytimg.com'],
};

/** The part that a row imported from OONI is about, since it judges all the endpoints of an app together. */
const WHOLE_APP = 'all';

const SITE_OF_HOSTNAME = new Map(
  Object.entries(SERVICES).flatMap(([site, hostnames]) => hostnames.map((hostname) => [hostname, site] as const)),
);

/** The site of a target: `twitter.com` for `www.x.com`, and `signal` for `signal/chat`. */
export function siteOf(target: string): string {
  const name = target.replace(/\/.*/s, '').replace(/^www\.(?=.*\.)/s, '');
  return SITE_OF_HOSTNAME.get(name) ?? name;
}

/** Every target whose site this is. */
export function targetsOf(site: string): string[] {
  if (Object.hasOwn(APPS, site))
    return [...Object.keys(APPS[site]?.parts ?? {}), WHOLE_APP].map((part) => `${site}/${part}`);
  const others = Object.hasOwn(SERVICES, site) ? (SERVICES[site] ?? []) : [];
  return [site, ...others].flatMap((hostname) => [hostname, `www.${hostname}`]);
}

/** `siteOf` as a SQL expression. */
export function siteSql(target = 'target'): string {
  const name = `replaceRegexpOne(splitByChar('/', toString(${target}))[1], '^www[.](.*[.])', '\\\\1')`;
  return `transform(${name}, ${arrayOf([...SITE_OF_HOSTNAME.keys()])}, ${arrayOf([...SITE_OF_HOSTNAME.values()])})`;
}

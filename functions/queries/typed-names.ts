// What people type or paste into a filter. The pages use this too, so it reads nothing.
import { APP_SERVICES } from '../../rules/services.js';

const APPS = Object.values(APP_SERVICES).flatMap(({ apps }) => apps);
const SCHEME = /^[a-z][a-z\d+.-]*:\/\//;

/** The values of a list that is written with commas. */
export function splitList(text: string): string[] {
  const items: string[] = [];
  let isInPath = false;
  for (const part of text.split(',')) {
    // A comma in a URL's path belongs to it, unless a slash comes before it, or a space or another URL after.
    const continuesUrl: boolean = isInPath && !/^(\s|https?:|$)/i.test(part);
    items.push(continuesUrl ? `${items.pop()},${part}` : part);
    isInPath = (continuesUrl || /\.[^/?#.]*[/?#]/.test(part)) && !part.endsWith('/');
  }
  return items.flatMap((item) => item.trim() || []);
}

/** The hostname, app or part of an app in a text: `news.example` for `HTTPS://News.example:443/page`. */
export function nameIn(text: string): string {
  const name = text.trim().toLowerCase();
  const url = SCHEME.test(name) ? name.replace(SCHEME, 'https://') : /^[^/]+\./.test(name) ? `https://${name}` : '';
  if (URL.canParse(url)) return new URL(url).hostname.replace(/\.+$/, '');
  return APPS.find((app) => squashed(app) === squashed(name)) ?? name;
}

/** The space in a name such as "Radio Farda" may be a hyphen, an underscore or nothing in its hostname. */
export const squashed = (name: string): string => name.replace(/[\s_-]+/g, '');

/** Whether a name is that of one site or app, and not a word to search for. */
export const isExactName = (name: string): boolean => /[./:]/.test(name) || APPS.includes(name);

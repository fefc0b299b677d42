import { readFile } from 'node:fs/promises';
import type { Context, Hono } from 'hono';
import { etag } from 'hono/etag';
import { assetPath } from '../platform/assets.js';
import { FEED_PATH, feedOfPage } from '../queries/links.js';

const PAGES = [
  '/',
  '/events',
  '/events/:id',
  '/countries',
  '/countries/:cc',
  '/networks',
  '/networks/:asn',
  '/sites',
  '/sites/:site',
  '/measurements',
  '/measurements/:uid',
  '/candidates',
  '/operations',
  '/docs',
];
const ASSETS = { 'app.js': 'text/javascript', 'app.css': 'text/css', 'icon.svg': 'image/svg+xml' };

export function readPageFile(name = 'index.html'): Promise<string> {
  return readFile(assetPath('dist', 'web', name), 'utf8');
}

/** Feed readers run no script, so the shell itself must name the feed of the page's filters. */
function withOwnFeed(shell: string, c: Context): string {
  const feed = feedOfPage(new URL(c.req.url)).replaceAll('&', '&amp;');
  return shell.replace(`href="${FEED_PATH}"`, () => `href="${feed}"`);
}

/** Every page is the same shell, whose script reads the address. Browsers revalidate, so an upgrade shows at once. */
export function mountPages(app: Hono): void {
  for (const path of PAGES)
    app.get(path, async (c) => c.html(withOwnFeed(await readPageFile(), c), 200, { 'cache-control': 'no-cache' }));
  for (const [name, type] of Object.entries(ASSETS)) {
    app.get(`/assets/${name}`, etag(), async (c) =>
      c.body(await readPageFile(name), 200, {
        'content-type': `${type}; charset=utf-8`,
        'cache-control': 'public, no-cache',
      }),
    );
  }
}

import { readFile } from 'node:fs/promises';
import type { Context, Hono } from 'hono';
import { etag } from 'hono/etag';
import { html } from 'hono/html';
import { z } from 'zod';
import { assetPath } from '../platform/assets.js';
import type { SignIn } from '../platform/sign-in.js';
import { FEED_PATH, feedOfPage } from '../queries/links.js';
import { pageNameOf } from './page-names.js';

const ASSETS = {
  'app.js': 'text/javascript',
  'oidc.js': 'text/javascript',
  'app.css': 'text/css',
  'icon.svg': 'image/svg+xml',
};

function readPageFile(name: string): Promise<string> {
  return readFile(assetPath('dist', 'web', name), 'utf8');
}

export async function readShell(signIn: SignIn): Promise<string> {
  const shell = await readPageFile('index.html');
  if (signIn.method === 'none' && !signIn.is_private) return shell;
  const meta = await html`<meta name="sign-in" content="${JSON.stringify(signIn)}" />`;
  return shell.replace('</head>', (end) => `${meta}${end}`);
}

/** Feed readers run no script, so the server puts the feed link for the page's filters into the HTML. */
function withOwnFeed(shell: string, c: Context): string {
  const feed = feedOfPage(new URL(c.req.url)).replaceAll('&', '&amp;');
  return shell.replace(`href="${FEED_PATH}"`, () => `href="${feed}"`);
}

/**
 * Serves the same HTML for every page, and its script picks the page from the URL. Browsers revalidate each file, so an
 * upgrade shows at once.
 */
export function mountPages(app: Hono, signIn: SignIn): void {
  for (const [name, type] of Object.entries(ASSETS)) {
    app.get(`/assets/${name}`, etag(), async (c) =>
      c.body(await readPageFile(name), 200, {
        'content-type': `${type}; charset=utf-8`,
        'cache-control': 'public, no-cache',
      }),
    );
  }
  app.on('GET', ['/', '/:section', '/:section/:name'], async (c, next) => {
    // The build lists the files of `web/pages`.
    const pages = z.array(z.string()).parse(JSON.parse(await readPageFile('pages.json')));
    if (!pages.includes(pageNameOf(c.req.param('section'), c.req.param('name')))) return next();
    return c.html(withOwnFeed(await readShell(signIn), c), 200, { 'cache-control': 'no-cache' });
  });
}

import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { serve } from '@hono/node-server';
import type { Hono } from 'hono';
import type { Browser, BrowserContextOptions } from 'playwright-core';
import { expect } from 'vitest';
import { launchBrowser } from './browser.js';
import { whenFileEnds } from './cleanup.js';

const PATIENCE = 90_000;

let launched: Promise<Browser> | undefined;

/** The tabs of a test file share one browser. */
function sharedBrowser() {
  if (launched) return launched;
  const browser = (launched = launchBrowser());
  whenFileEnds(async () => {
    launched = undefined;
    await (await browser).close();
  });
  return browser;
}

/** Serves the app on loopback until the test file ends, and gives its origin. */
export async function serveApp(app: Hono) {
  const server = serve({ fetch: app.fetch, hostname: '127.0.0.1', port: 0 });
  whenFileEnds(() => server.close());
  await once(server, 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** A tab of Chromium on the dashboard. Each of its moves waits until the page is drawn. */
export async function dashboardTab(origin: string, options: BrowserContextOptions = {}) {
  const page = await (await sharedBrowser()).newPage({ viewport: { width: 1200, height: 800 }, ...options });
  page.setDefaultTimeout(PATIENCE);
  await page.addInitScript(`addEventListener('pageshow', ({ persisted }) => (window.wasCached = persisted))`);
  const faults: string[] = [];
  page.on('pageerror', ({ message }) => faults.push(message));
  page.on('request', (request) => request.url().includes('//127.0.0.1:') || faults.push(`loaded ${request.url()}`));
  async function settled() {
    await page.locator('h1').waitFor();
    await expect
      .poll(() => page.locator('.loading, .chart:empty').count(), { timeout: PATIENCE, interval: 25 })
      .toBe(0);
  }
  /** Does something that leads to another page. */
  async function after(action: () => Promise<unknown>) {
    await Promise.all([page.waitForEvent('load'), action()]);
    await settled();
  }
  return {
    page,
    faults,
    after,
    open: (path: string) => after(() => page.goto(new URL(path, origin).href)),
    /** Goes back, and says whether the page came from the back/forward cache, from which it fires no load event. */
    async back() {
      const address = await page.evaluate<string>('location.href');
      await page.evaluate('setTimeout(() => history.back())');
      await expect
        .poll(() => page.evaluate('location.href').catch(() => address), { timeout: PATIENCE })
        .not.toBe(address);
      await settled();
      return page.evaluate<boolean>('window.wasCached');
    },
    follow: (name: string | RegExp) => after(() => page.getByRole('link', { name }).first().press('Enter')),
    show: () => after(() => page.getByRole('button', { name: 'Show' }).press('Enter')),
    text: () => page.locator('main').innerText(),
  };
}

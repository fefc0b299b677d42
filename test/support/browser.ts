import { chromium } from 'playwright-core';
import { chromiumPath } from './tools.js';

/** The Chromium named by CHROMIUM, or the one on PATH, with its own network traffic turned off and its back/forward cache on. */
export function launchBrowser() {
  const args = [
    '--disable-gpu',
    '--disable-quic',
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-sync',
  ];
  return chromium.launch({ executablePath: chromiumPath, args, ignoreDefaultArgs: ['--disable-back-forward-cache'] });
}

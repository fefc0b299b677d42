import { matchesText } from '../../rules/pattern-match.js';
import { messageOf } from '../platform/errors.js';
import type { Fingerprint } from '../queries/candidates.js';

const ORDINARY_PAGE = `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Type" content="text/html; charset=UTF-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Home</title>
<link rel="stylesheet" type="text/css" href="/css/style.css">
<script type="text/javascript" src="https://www.googletagmanager.com/gtag/js"></script>
<style>body { margin: 0; display: block; }</style>
</head>
<body>
<div class="container"><nav><ul><li><a href="/">Home</a></li><li><a href="/about">About us</a></li></ul></nav>
<h1>Welcome to our website</h1>
<p>Read the latest news and find more information on this page. Search, sign in, or contact us.</p>
<img src="/images/logo.png" alt="Logo"><br><span>Copyright. All rights reserved. Privacy policy. Terms of service.</span>
<form action="/search" method="get"><input type="text" name="q"></form>
</div>
</body>
</html>`;

/** Samples of the uncensored web, by the place in which a fingerprint looks. */
const ORDINARY: Readonly<Record<string, readonly string[]>> = {
  // Addresses at the large networks that front much of the web, and the names behind them.
  dns: [
    '142.250.180.14',
    '104.16.132.229',
    '151.101.1.140',
    '185.15.59.224',
    '2606:4700::6810:84e5',
    'www.example.com',
    'd1.cloudfront.net',
  ],
  body: [ORDINARY_PAGE, '<html><head><title>301 Moved Permanently</title></head></html>', '<h1>404 Not Found</h1>'],
  'header.server': ['nginx', 'nginx/1.24.0', 'Apache', 'cloudflare', 'gws', 'AmazonS3', 'Microsoft-IIS/10.0'],
  'header.location': ['https://www.example.com/', 'http://www.example.com/index.html', '/', '/en/'],
  'header.via': ['1.1 varnish', '1.1 google'],
  'header.content-type': ['text/html', 'text/html; charset=utf-8'],
};

/** What is wrong with a fingerprint, if it does not compile or would accuse an ordinary site. */
export function checkFingerprint(fingerprint: Fingerprint): string | undefined {
  try {
    const hit = (ORDINARY[fingerprint.location_found] ?? ['']).find((text) => matchesText(fingerprint, text));
    if (hit === undefined || fingerprint.scope === 'fp') return undefined;
    return `would match ${hit.length > 60 ? 'an ordinary page' : `the ordinary value "${hit}"`}`;
  } catch (error) {
    return `does not compile: ${messageOf(error)}`;
  }
}

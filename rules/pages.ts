// What tells one kind of HTTP response from another. Everything is in lower case.

/** Headers that any server may send, so that sharing them does not show that two pages come from the same one. */
export const COMMON_HEADERS = [
  'accept-ranges',
  'age',
  'alt-svc',
  'cache-control',
  'connection',
  'content-encoding',
  'content-language',
  'content-length',
  'content-type',
  'date',
  'etag',
  'expires',
  'keep-alive',
  'last-modified',
  'location',
  'pragma',
  'server',
  'set-cookie',
  'strict-transport-security',
  'transfer-encoding',
  'vary',
  'via',
  'x-content-type-options',
  'x-frame-options',
  'x-powered-by',
  'x-xss-protection',
];

/** The `Server` of CDNs and hosted firewalls, as an RE2 pattern. */
export const CDN_SERVERS = '^(cloudflare|akamaighost|cloudfront|sucuri|ddos-guard|qrator|bunnycdn|vercel|imperva)';

export const CDN_HEADERS = ['cf-ray', 'x-amz-cf-id', 'x-iinfo', 'x-sucuri-id'];

/** Sent only with a challenge. */
export const CHALLENGE_HEADERS = ['cf-mitigated', 'cf-chl-bypass', 'x-amzn-waf-action', 'x-vercel-mitigated', 'x-dd-b'];

/** Tells a CDN's challenge from its refusal of a country, since both have status 403. */
export const CHALLENGE_TITLES = 'just a moment|attention required|please wait|captcha|security check|ddos-guard';

/** The titles that registrars and DNS hosts give to a name that has lapsed. */
export const PARKED_TITLES = '^expired |domain.{0,20}(expired|for sale|parked)|(expired|parked) domain';

/** In bytes. A larger page is taken for a site's own, unless it has a fingerprint of the probe's country. */
export const LARGEST_BLOCKPAGE = 100_000;

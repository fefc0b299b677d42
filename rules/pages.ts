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

/** Headers that come and go between two fetches of one page, or that an HTTP client takes out. */
export const FICKLE_HEADERS = [
  'age',
  'connection',
  'content-encoding',
  'content-length',
  'keep-alive',
  'set-cookie',
  'transfer-encoding',
];

/** The nettests that fetch a website beside a control. */
export const WEBSITE_TESTS = ['web_connectivity', 'http_requests'];

/** The `Server` of CDNs and hosted firewalls, as an RE2 pattern. */
export const CDN_SERVERS = '^(cloudflare|akamaighost|cloudfront|sucuri|ddos-guard|qrator|bunnycdn|vercel|imperva)';

export const CDN_HEADERS = ['cf-ray', 'x-amz-cf-id', 'x-iinfo', 'x-sucuri-id'];

/** Sent only with a challenge. */
export const CHALLENGE_HEADERS = ['cf-mitigated', 'cf-chl-bypass', 'x-amzn-waf-action', 'x-vercel-mitigated', 'x-dd-b'];

/** Tells a CDN's challenge from its refusal of a country, since both have status 403. */
export const CHALLENGE_TITLES = 'just a moment|attention required|please wait|captcha|security check|ddos-guard';

/** The titles that registrars and DNS hosts give to a name that has lapsed. */
export const PARKED_TITLES = '^expired |domain.{0,20}(expired|for sale|parked)|(expired|parked) domain';

/** In the title or address of a page by which a gateway asks its user to sign in or pay. */
export const PORTAL_WORDS =
  'captive|hotspot|\\b(wi-?fi|wlan|guest|log[ -]?(in|on)|sign[ -]?in|splash|top-?up|recharge)\\b';

/** Hosts that exist only inside a network: private, shared and link-local addresses, and local names. */
export const PRIVATE_HOSTS =
  '^(10\\.\\d+|192\\.168|172\\.(1[6-9]|2\\d|3[01])|169\\.254|100\\.(6[4-9]|[7-9]\\d|1[01]\\d|12[0-7]))\\.\\d+\\.\\d+$|^\\[f[cde]|\\.(local|lan|home|internal)$';

/** In bytes. A larger page is taken for a site's own, unless it has a fingerprint of the probe's country. */
export const LARGEST_BLOCKPAGE = 100_000;

/**
 * Addresses that a VPN or proxy on the device hands out in place of real ones, so as to learn the name behind each
 * connection: the ranges for benchmarks (198.18.0.0/15, 2001:2::/48), and the IPv6 defaults of sing-box and mihomo.
 */
export const FAKE_ADDRESSES = '^((::ffff:)?198\\.1[89]\\.|2001:2:(0?:)|fc00::|fdfe:dcba:9876:)';

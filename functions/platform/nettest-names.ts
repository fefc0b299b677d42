/** The tests that give observations. An object that held one of them as unsupported is outdated, and no other. */
export const SUPPORTED_TESTS = [
  'browser_web',
  'dns_consistency',
  'dnscheck',
  'dnsping',
  'echcheck',
  'facebook_messenger',
  'http_header_field_manipulation',
  'http_invalid_request_line',
  'http_requests',
  'openvpn',
  'psiphon',
  'quicping',
  'riseupvpn',
  'signal',
  'simplequicping',
  'sni_blocking',
  'stunreachability',
  'tcpping',
  'telegram',
  'tlsmiddlebox',
  'tlsping',
  'tor',
  'torsf',
  'urlgetter',
  'vanilla_tor',
  'web_connectivity',
  'whatsapp',
] as const;

export type SupportedTest = (typeof SUPPORTED_TESTS)[number];

/** They look for tampering on the way to a helper. They try no site, so they get no verdict. */
export const MIDDLEBOX_TESTS: readonly SupportedTest[] = [
  'http_header_field_manipulation',
  'http_invalid_request_line',
];

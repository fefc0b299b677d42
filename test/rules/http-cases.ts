import {
  answer,
  connect,
  CTRL_FETCH_FAILS,
  CTRL_PLAIN,
  ctrlAddress,
  ctrlPage,
  OTHER_PAGE,
  page,
  requestFails,
  type Row,
} from '../support/observed.js';
import { type Case, onTwoNetworks } from './cases.js';

const TIMEOUT = 'generic_timeout_error';
const plain = (...requests: Row[]) => ({
  rows: [answer(), connect(null, { port: 80 }), ...requests],
  control: CTRL_PLAIN,
});
const otherPage = (http_fingerprints: string[], more: Row = {}, scheme = 'http') =>
  page({ ...OTHER_PAGE, http_fingerprints, ...more }, scheme);
const status = (http_response_status_code: number) => ({ http_response_status_code });
const redirect = (more: Row = {}) =>
  otherPage([], { ...status(302), http_response_header_location: 'https://notice.example/', ...more });
const CLOUDFLARE = { http_response_header_server: 'cloudflare' };
const BLOCKPAGE = { rules: 'http.country_consistent_blockpage', says: 'blocked http.blockpage' };
const REFUSAL = { rules: 'http.server_refusal', says: 'down http.server_refusal' };
const timesOut = (hostname: string) => ({ rows: [requestFails(TIMEOUT, 'https', { hostname })] });
const IN_SESSION = { session_id: 'stalled' };
const stalled = ['a', 'b', 'c'].map((name) => ({ ...timesOut(`${name}.example`), common: IN_SESSION }));

export const HTTP_CASES: Case[] = [
  {
    name: 'a blockpage',
    ...plain(otherPage(['local'])),
    ...BLOCKPAGE,
    columns: { http_blocked: 1, ooni_outcome: 'confirmed' },
  },
  { name: 'a blockpage while the control failed', ...plain(otherPage(['local'])), control: [], ...BLOCKPAGE },
  {
    name: "a blockpage of about the page's length",
    ...plain(otherPage(['local'], { http_response_body_length: 5000 })),
    ...BLOCKPAGE,
  },
  { name: 'a redirect to a blockpage', ...plain(redirect({ http_fingerprints: ['local'] })), ...BLOCKPAGE },
  {
    name: 'a blockpage on another site, over its own TLS',
    ...plain(
      redirect(),
      otherPage(['local'], { ...status(451), hostname: 'notice.example', redirect_depth: 1 }, 'https'),
    ),
    ...BLOCKPAGE,
    columns: { failed_hostname: 'notice.example' },
  },
  {
    name: "the site's own page with a fingerprint's words",
    ...plain(page({ http_fingerprints: ['local', 'product', 'vague'] }, 'http')),
    rules: 'http.content_matches_ctrl',
    says: 'ok',
  },
  {
    name: 'the same over valid TLS, without a control',
    rows: [page({ http_fingerprints: ['local', 'product'] })],
    control: [],
    rules: 'http.response_over_valid_tls',
    says: 'ok',
  },
  {
    name: "another country's blockpage",
    ...plain(otherPage(['foreign_sure', 'vague', 'product'])),
    rules: 'http.foreign_blockpage',
    says: 'insufficient http.blockpage.foreign',
    columns: { http_class: 'unknown', tcp_class: 'unknown' },
  },
  {
    name: "a foreign school's stock phrase",
    ...plain(otherPage(['school', 'vague'])),
    rules: 'http.blocking_words',
    says: 'likely_blocked http.blockpage',
  },
  {
    name: "a product's blockpage",
    ...plain(otherPage(['product'])),
    control: [],
    rules: 'http.known_blockpage',
    says: 'blocked http.blockpage',
  },
  {
    name: 'a known false positive',
    ...plain(otherPage(['product', 'vague', 'parked'])),
    rules: 'http.known_false_positive',
    says: 'insufficient',
  },
  {
    name: 'vague words need a control',
    ...plain(otherPage(['vague'])),
    control: [],
    rules: 'http.unverified_page',
    says: 'insufficient',
  },
  {
    name: "a CDN's challenge in the clear",
    ...plain(otherPage(['local', 'vague'], { ...status(503), ...CLOUDFLARE })),
    rules: 'http.cdn_challenge',
    says: 'ok',
  },
  {
    name: "a CDN's challenge with status 403",
    rows: [otherPage([], { ...status(403), ...CLOUDFLARE, http_title: 'Just a moment...' }, 'https')],
    rules: 'http.cdn_challenge',
    says: 'ok',
  },
  {
    name: 'a server that refuses the country',
    rows: [otherPage(['local', 'vague'], { ...status(403), ...CLOUDFLARE }, 'https')],
    ...REFUSAL,
    columns: { http_class: 'down' },
  },
  { name: 'status 451 needs no control', rows: [otherPage([], status(451), 'https')], control: [], ...REFUSAL },
  {
    name: 'a server that refuses everyone',
    rows: [page(status(403))],
    control: [ctrlAddress(), ctrlPage(status(403))],
    rules: 'http.content_matches_ctrl',
    says: 'ok',
  },
  {
    name: 'a server error',
    rows: [otherPage([], status(502), 'https')],
    rules: 'http.server_error',
    says: 'down http.error',
  },
  {
    name: 'an error from nobody knows whom',
    ...plain(otherPage([], status(502))),
    rules: 'http.error_status',
    says: 'insufficient',
  },
  {
    name: 'another page in the clear',
    ...plain(otherPage([])),
    rules: 'http.content_differs',
    says: 'likely_blocked http.blockpage',
  },
  {
    name: "another page with the site's own headers",
    ...plain(otherPage([], { http_response_header_names: ['x-news-id'] })),
    rules: 'http.response_received',
    says: 'ok',
  },
  {
    name: 'another page over valid TLS',
    rows: [otherPage(['vague'], {}, 'https')],
    rules: 'http.response_over_valid_tls',
    says: 'ok',
  },
  {
    name: 'a redirect that cannot be followed',
    ...plain(redirect({ http_failure: 'http_invalid_redirect_location_host' })),
    rules: 'http.broken_redirect',
    says: 'down http.redirect',
  },
  {
    name: 'a reset by the server of a forged answer',
    rows: [answer('10.0.0.1', { ip_is_bogon: 1 }), requestFails('connection_reset', 'http')],
    rules: 'http.dns_untrusted',
    says: 'likely_blocked dns.injection.bogon',
  },
  {
    name: 'a reset for the probe alone',
    ...plain(requestFails('connection_reset', 'http')),
    rules: 'http.failure_ctrl_ok_reset',
    says: 'likely_blocked http.reset.host',
  },
  {
    name: 'a reset for the control too',
    ...plain(requestFails('connection_reset', 'http')),
    control: [CTRL_FETCH_FAILS],
    rules: 'http.failure_ctrl_also_failing',
    says: 'down http.reset.host',
  },
  {
    name: 'a reset without a control',
    ...plain(requestFails('connection_reset', 'http')),
    control: [],
    rules: 'http.failure_no_ctrl',
    says: 'insufficient http.reset.host',
  },
  {
    name: 'a reset in the middle of an encrypted page',
    rows: [page({ http_failure: 'connection_reset' })],
    rules: 'http.failure_unexplained',
    says: 'insufficient http.error',
  },
  {
    name: 'a transfer that stalls',
    rows: [page({ http_failure: TIMEOUT })],
    rules: 'http.transfer_stalled',
    says: 'impaired throttle',
    columns: { http_class: 'blocked' },
  },
  {
    name: 'timeouts in a session where nothing loads',
    ...plain(requestFails(TIMEOUT, 'http')),
    control: [],
    common: IN_SESSION,
    beside: [...stalled, ...onTwoNetworks(plain(page({}, 'http')))],
    rules: 'http.network_stalled',
    says: 'insufficient',
  },
  {
    name: 'timeouts in a session where something loads',
    ...plain(requestFails(TIMEOUT, 'http')),
    control: [],
    common: IN_SESSION,
    beside: [...stalled, ...onTwoNetworks(plain(page({}, 'http'))), { common: IN_SESSION }],
    rules: 'http.failure_ctrl_ok_timeout',
    says: 'likely_blocked http.timeout',
  },
  {
    name: "others' timeouts do not excuse one whose probe reached the helper",
    ...plain(requestFails(TIMEOUT, 'http')),
    common: IN_SESSION,
    beside: stalled,
    rules: 'http.failure_ctrl_ok_timeout',
    says: 'likely_blocked http.timeout',
  },
  {
    name: 'a timeout in a measurement that slept for an hour',
    ...plain(requestFails(TIMEOUT, 'http')),
    common: { test_runtime: 3690 },
    rules: 'http.probe_fault',
    says: 'insufficient',
  },
  {
    name: "a product's page that holds another country's stock phrase",
    ...plain(otherPage(['foreign', 'product'])),
    rules: 'http.known_blockpage',
    says: 'blocked http.blockpage',
  },
];

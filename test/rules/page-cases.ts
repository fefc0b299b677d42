// Pages that are not what they seem: blockpages of the right length, forged redirects and captive portals.
import {
  answer,
  connect,
  CTRL_PLAIN,
  ctrlAddress,
  ctrlPage,
  handshake,
  HOST,
  OTHER_IP,
  OTHER_PAGE,
  page,
  requestFails,
  type Row,
} from '../support/observed.js';
import { type Case, onTwoNetworks } from './cases.js';

const plain = (...requests: Row[]) => ({
  rows: [answer(), connect(null, { port: 80 }), ...requests],
  control: CTRL_PLAIN,
});
const redirect = (http_response_header_location: string, more: Row = {}, scheme = 'http') =>
  page({ ...OTHER_PAGE, http_response_status_code: 302, http_response_header_location, ...more }, scheme);
const landing = (url: string, more: Row = {}) =>
  page({ ...OTHER_PAGE, hostname: new URL(url).hostname, http_request_url: url, redirect_depth: 1, ...more });
const sentTo = (url: string, more: Row = {}) => plain(redirect(url), landing(url, more));

const NOTICE = 'https://notice.operator.test/';
const SAME_LENGTH = { http_response_body_length: 5000 };
const UNTITLED = { ...OTHER_PAGE, ...SAME_LENGTH, http_title: null };
const NGINX = { http_response_header_server: 'nginx', http_response_header_names: ['etag', 'server'] };
const CDN = { http_response_header_server: 'cloudflare', http_response_header_names: ['cf-ray', 'server'] };
const LARGE = { http_response_body_length: 200_000 };
const UNVERIFIED = { rules: 'http.unverified_redirect', says: 'insufficient' };
const SIGN_IN = { http_title: 'Sign in to the network' };
const BLOCKPAGE = { rules: 'http.country_consistent_blockpage', says: 'blocked http.blockpage' };
const FORGED = { rules: 'http.forged_redirect', says: 'likely_blocked http.redirect' };
const OWN = { rules: 'http.response_over_valid_tls', says: 'ok' };
const PORTAL = { rules: 'http.captive_portal', says: 'insufficient http.captive_portal' };

export const PAGE_CASES: Case[] = [
  {
    name: "an untitled blockpage of the page's length",
    ...plain(page({ ...UNTITLED, http_fingerprints: ['local'] }, 'http')),
    ...BLOCKPAGE,
  },
  {
    name: 'the same where the page has no title either',
    ...plain(page({ ...UNTITLED, http_fingerprints: ['local'] }, 'http')),
    control: [ctrlPage({ ...UNTITLED, ...NGINX })],
    ...BLOCKPAGE,
  },
  {
    name: "an untitled article that quotes one, from the control's server",
    ...plain(page({ ...UNTITLED, ...NGINX, http_fingerprints: ['local'] }, 'http')),
    control: [ctrlPage({ ...UNTITLED, ...NGINX })],
    rules: 'http.content_matches_ctrl',
    says: 'ok',
  },
  {
    name: "a blockpage of the page's length that shares a header with it, from other software",
    ...plain(
      page(
        { ...NGINX, http_title: 'Notice', http_response_header_names: ['x-cache'], http_fingerprints: ['local'] },
        'http',
      ),
    ),
    control: [ctrlPage({ http_response_header_names: ['x-cache'] })],
    ...BLOCKPAGE,
  },
  {
    name: "length does not cancel a product's fingerprint",
    ...plain(page({ ...UNTITLED, http_fingerprints: ['product'] }, 'http')),
    rules: 'http.known_blockpage',
    says: 'blocked http.blockpage',
  },
  {
    name: 'nor vague words',
    ...plain(page({ ...UNTITLED, http_fingerprints: ['vague'] }, 'http')),
    rules: 'http.blocking_words',
    says: 'likely_blocked http.blockpage',
  },
  {
    name: "nor an address's fingerprint",
    rows: [answer('192.88.99.66'), page(UNTITLED, 'http')],
    control: CTRL_PLAIN,
    rules: 'dns.country_consistent_blockpage',
    says: 'blocked dns.injection.blockpage',
  },
  { name: "nor a notice's, over TLS", ...sentTo(NOTICE, { ...UNTITLED, http_fingerprints: ['local'] }), ...BLOCKPAGE },

  { name: 'a forged redirect to a notice over valid TLS', ...sentTo(NOTICE), ...FORGED },
  { name: "to a notice of the page's length", ...sentTo(NOTICE, SAME_LENGTH), ...FORGED },
  { name: 'to a notice with status 451', ...sentTo(NOTICE, { http_response_status_code: 451 }), ...FORGED },
  { name: 'to a private address, with the helper in reach', ...sentTo('http://10.1.1.1/'), ...FORGED },
  {
    name: "to a notice with status 403, from the site's kind of server",
    ...sentTo(NOTICE, { ...NGINX, http_response_status_code: 403 }),
    control: [ctrlPage(NGINX)],
    ...FORGED,
  },
  {
    name: "a web server's redirect to a new name that refuses the probe",
    ...plain(redirect(NOTICE, NGINX), landing(NOTICE, { ...NGINX, http_response_status_code: 403 })),
    control: [ctrlPage(NGINX)],
    rules: 'http.server_refusal',
    says: 'down http.server_refusal',
  },
  { name: 'to a large notice', ...sentTo(NOTICE, LARGE), ...FORGED },
  {
    name: "to a notice of the page's length, where the page has no title",
    ...sentTo(NOTICE, { ...SAME_LENGTH, ...NGINX }),
    control: [ctrlPage({ http_title: null })],
    ...FORGED,
  },
  {
    name: "to a notice that has the site's name in its title",
    ...sentTo(NOTICE, { http_title: `${HOST} is blocked` }),
    control: [ctrlPage({ http_title: HOST })],
    ...FORGED,
  },
  { name: "to a notice on the site's CDN", ...sentTo(NOTICE, CDN), control: [ctrlPage(CDN)], ...FORGED },
  {
    name: "a web server's redirect to a large page",
    ...plain(redirect(NOTICE, NGINX), landing(NOTICE, LARGE)),
    ...UNVERIFIED,
  },
  {
    name: "a web server's redirect to what may be the page in another language",
    ...plain(redirect(NOTICE, NGINX), landing(NOTICE, { ...SAME_LENGTH, http_response_header_server: 'nginx' })),
    control: [ctrlPage(NGINX)],
    ...UNVERIFIED,
  },
  { name: 'a redirect to a notice, with no control', ...sentTo(NOTICE), control: [], ...UNVERIFIED },
  {
    name: "a new name that has the site's headers, and sends on to its restriction page",
    ...plain(
      redirect(NOTICE),
      landing(NOTICE, {
        http_response_status_code: 302,
        http_response_header_location: '/restricted',
        http_response_header_names: ['x-news-id'],
      }),
      landing(`${NOTICE}restricted`, { redirect_depth: 2 }),
    ),
    ...OWN,
  },
  { name: "the site's redirect to its own restriction page", ...sentTo(`https://${HOST}/restricted`), ...OWN },
  { name: 'to its name in another country', ...sentTo('https://www.news.co.uk/'), ...OWN },
  {
    name: 'to a new name that the control reached too',
    ...sentTo(NOTICE, { http_title: 'The Daily News' }),
    rules: 'http.content_matches_ctrl',
    says: 'ok',
  },
  {
    name: "a redirect with the site's own headers",
    ...plain(redirect(NOTICE, { http_response_header_names: ['x-news-id'] }), landing(NOTICE)),
    ...OWN,
  },
  {
    name: 'a redirect that leaves the site over TLS',
    ...plain(
      redirect(`https://${HOST}/`),
      redirect(NOTICE, { redirect_depth: 1 }, 'https'),
      landing(NOTICE, { redirect_depth: 2 }),
    ),
    ...OWN,
  },
  {
    name: 'a redirect on the same host does not excuse a reset after it',
    ...plain(redirect('/home'), requestFails('connection_reset', 'http', { redirect_depth: 1 })),
    rules: 'http.failure_ctrl_ok_reset',
    says: 'likely_blocked http.reset.host',
  },

  {
    name: "a gateway at a private address, beside others' controls",
    ...sentTo('http://192.168.88.1/'),
    control: [],
    beside: onTwoNetworks({}),
    ...PORTAL,
    rules: 'http.captive_portal dns.behind_captive_portal tcp.behind_captive_portal',
  },
  { name: 'a sign-in page on a public host', ...sentTo('https://gateway.cafe.test/', SIGN_IN), ...PORTAL },
  {
    name: 'one that answers in place of the site',
    ...plain(page({ ...OTHER_PAGE, ...SIGN_IN }, 'http')),
    control: [],
    ...PORTAL,
  },
  {
    name: "one in another language, beside others' controls",
    ...sentTo('https://gateway.hotel.test/', { http_title: 'Bienvenido' }),
    control: [],
    beside: onTwoNetworks(plain(page({}, 'http'))),
    ...PORTAL,
  },
  {
    name: 'one in another language that answers in place of the site, with no control',
    ...plain(page({ ...OTHER_PAGE, http_title: 'Bienvenido' }, 'http')),
    control: [],
    rules: 'http.unverified_page',
    says: 'insufficient',
  },
  {
    name: "a page with the site's name needs no control",
    ...plain(page({ ...OTHER_PAGE, http_title: 'The Daily News' }, 'http')),
    control: [],
    rules: 'http.response_received',
    says: 'ok',
  },
  { name: 'status 511', ...plain(page({ ...OTHER_PAGE, http_response_status_code: 511 }, 'http')), ...PORTAL },
  {
    name: "the gateway's certificate, in the same session",
    rows: [handshake('ssl_invalid_hostname')],
    control: [],
    common: { session_id: 'cafe' },
    beside: [
      ...onTwoNetworks({}),
      { rows: [redirect('http://10.0.0.1/')], control: [], common: { session_id: 'cafe' } },
    ],
    rules: 'tls.behind_captive_portal',
    says: 'insufficient',
  },
  {
    name: "a censor's private address excuses nothing else in the session",
    rows: [handshake('connection_reset')],
    control: [],
    common: { session_id: 'home' },
    beside: [
      ...onTwoNetworks({}),
      {
        ...sentTo('http://10.10.34.34/', { http_fingerprints: ['local'] }),
        control: [],
        common: { session_id: 'home' },
      },
    ],
    rules: 'tls.failure_ctrl_ok_reset',
    says: 'likely_blocked tls.reset.sni',
  },
  {
    name: 'a known blockpage at a private address is no portal',
    ...sentTo('http://10.10.34.34/', { http_fingerprints: ['local'] }),
    control: [],
    ...BLOCKPAGE,
  },

  ...[connect('generic_timeout_error', { ip: OTHER_IP }), handshake('eof_error', { ip: OTHER_IP })].map(
    (failure: Row) => ({
      name: `an address in the site's network where ${failure.tcp_success ? 'TLS' : 'TCP'} fails for everyone`,
      rows: [answer(OTHER_IP, { ip_asn: 64_500 }), failure],
      control: [
        ctrlAddress({ ip_asn: 64_500 }),
        ctrlAddress({
          ip: OTHER_IP,
          dns_success: null,
          tcp_success: failure.tcp_success,
          tls_success: failure.tcp_success ? 0 : null,
        }),
        ctrlPage(),
      ],
      rules: 'dns.answer_fails_for_ctrl',
      says: 'likely_blocked dns.injection.other',
      columns: { address: OTHER_IP },
    }),
  ),
];

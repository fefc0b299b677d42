import { CUT_FAILURES, timedOut, wasDisrupted } from '../failures.js';
import type { Rule } from '../rule.js';
import * as common from './common.js';

const IS_CUT = `http_error IN ${CUT_FAILURES}`;
const TIMED_OUT = timedOut('http_error');

export const HTTP_RULES: readonly Rule[] = [
  common.noData('http', 'No request was made.'),
  common.NOT_IN_SERVICE,
  {
    id: 'country_consistent_blockpage',
    description: "The response has a fingerprint expected in the probe's country, and is not the control's page.",
    when: 'page_is_local_blockpage',
    weights: [1, 0, 0],
    mechanism: 'http.blockpage',
    isArtefact: true,
  },
  {
    id: 'foreign_blockpage',
    description: "The response is another country's blockpage: the probe is elsewhere, or its traffic passes there.",
    when: 'page_is_foreign_blockpage',
    weights: [0.5, 0.5, 0],
    mechanism: 'http.blockpage.foreign',
  },
  common.BEHIND_FOREIGN_FILTER,
  common.BEHIND_TUNNEL,
  {
    id: 'cdn_challenge',
    description: "The site's CDN or firewall asked the probe to prove that it is a person. The network let it through.",
    when: 'is_challenge',
    weights: [0, 0, 0.8],
  },
  {
    id: 'known_blockpage',
    description:
      'A response that anyone on the path could forge has the fingerprint of a filtering product, or one that names no country, and no known false positive.',
    when: 'page_is_known_blockpage',
    weights: [1, 0, 0],
    mechanism: 'http.blockpage',
    isArtefact: true,
  },
  {
    id: 'captive_portal',
    description:
      "A gateway's sign-in page answered; or the test helper was out of reach, and another party's page answered or a gateway redirected this session.",
    when: 'saw_captive_portal',
    weights: [0.5, 0.5, 0],
    mechanism: 'http.captive_portal',
  },
  ...common.probeFaults('http'),
  {
    id: 'broken_redirect',
    description: 'A redirect that cannot be followed, or too many of them.',
    when: "http_error LIKE '%redirect%'",
    weights: [0.1, 0.9, 0],
    mechanism: 'http.redirect',
  },
  common.poolDepleted('http'),
  {
    id: 'lower_layer_failed',
    description: 'The request failed because it lacked an address, a connection or a handshake.',
    when: 'http_failed AND status = 0 AND lower_layer_failed',
  },
  {
    id: 'dns_untrusted',
    description: 'A failure on an address that came from a suspect answer.',
    when: 'http_failed AND is_suspect',
  },
  common.mostAddressesCut('http'),
  common.otherEndpointOk('http'),
  {
    id: 'failure_ctrl_also_failing',
    description: "The request failed, and the control's failed or met a server error.",
    when: "http_failed AND ctrl_http = 'failing'",
    weights: [0.2, 0.8, 0],
  },
  {
    id: 'network_stalled',
    description:
      'A timeout with the test helper out of reach, in a session where four or more hosts timed out and no page loaded.',
    when: `${TIMED_OUT} AND network_is_stalled`,
  },
  {
    id: 'transfer_stalled',
    description: 'The response began and then timed out, where the control got all of it.',
    when: `ctrl_http = 'ok' AND status > 0 AND ${TIMED_OUT}`,
    weights: [0.6, 0.4, 0],
    mechanism: 'throttle',
    isPartial: true,
  },
  {
    id: 'failure_ctrl_ok_reset',
    description: "The connection was cut before the response, or during one in the clear. The control's was not.",
    when: `ctrl_http = 'ok' AND ${IS_CUT} AND (status = 0 OR NOT is_https)`,
    weights: [0.8, 0.2, 0],
  },
  {
    id: 'failure_ctrl_ok_timeout',
    description: 'No response came, and the control got one.',
    when: `ctrl_http = 'ok' AND status = 0 AND ${TIMED_OUT}`,
    weights: [0.7, 0.3, 0],
  },
  common.failureInService('http', `status = 0 AND ${wasDisrupted('http_error')}`),
  common.failureNoCtrl('http'),
  {
    id: 'failure_unexplained',
    description: 'Any other failure, such as a malformed response, which servers cause as often as networks.',
    when: 'http_failed',
    weights: [0.5, 0.5, 0],
  },
  { id: 'redirect_followed', description: 'A redirect, which is judged by where it leads.', when: 'is_redirect' },
  {
    id: 'forged_redirect',
    description:
      "A redirect in the clear, without the site's headers, led to another party's page that is not the control's.",
    when: `is_notice AND status < 500 AND status != 429
      AND NOT (page_is_false_positive OR ctrl_page_is_parked OR (is_from_cdn AND status >= 400))`,
    weights: [0.7, 0.05, 0.25],
    mechanism: 'http.redirect',
  },
  {
    id: 'server_refusal',
    description: 'Status 403 or 451 over valid TLS, where the control was served: the site itself refuses the probe.',
    when: 'is_refusal',
    weights: [0.1, 0.9, 0],
    mechanism: 'http.server_refusal',
  },
  {
    id: 'server_error',
    description: "A server error over valid TLS, from the control's own server, or that the control met too.",
    when: "is_page AND status >= 500 AND (is_https OR is_ctrl_server OR ctrl_http = 'failing')",
    weights: [0.1, 0.9, 0],
    mechanism: 'http.error',
  },
  {
    id: 'blocking_words',
    description: "The page is not the control's, and has a vague fingerprint such as the words 'access denied'.",
    when: 'is_page AND page_has_blocking_words AND page_differs_but_for_length AND NOT page_is_false_positive',
    weights: [0.85, 0.15, 0],
    mechanism: 'http.blockpage',
  },
  {
    id: 'content_matches_ctrl',
    description: "The page has the control's status, and its title or about its length.",
    when: 'is_page AND if(is_diverted, is_surely_ctrl_page, is_ctrl_page)',
    weights: [0, 0, 1],
  },
  {
    id: 'response_over_valid_tls',
    description: 'The site itself answered over valid TLS, so any difference from the control is its own doing.',
    when: 'status > 0 AND is_authentic',
    weights: [0, 0, 0.9],
  },
  {
    id: 'known_false_positive',
    description: "The page is not the control's, but is a known error, parking or default page.",
    when: 'is_page AND page_is_false_positive AND page_differs',
    weights: [0.2, 0.4, 0.4],
  },
  {
    id: 'content_differs',
    description: "A small page in the clear whose title, length and headers all differ from the control's.",
    when: 'is_page AND page_differs AND NOT is_https AND status < 500 AND status != 429',
    weights: [0.65, 0.1, 0.25],
    mechanism: 'http.blockpage',
  },
  {
    id: 'error_status',
    description: 'An error status that the control did not get, from a sender that cannot be told.',
    when: 'is_page AND status >= 400 AND NOT is_authentic AND NOT is_ctrl_page',
    weights: [0.3, 0.5, 0.2],
  },
  {
    id: 'unverified_redirect',
    description: "A redirect in the clear led to another party's page, and no control shows that the site lives there.",
    when: 'is_page AND is_diverted AND NOT is_surely_ctrl_page',
    weights: [0.4, 0.1, 0.5],
  },
  {
    id: 'unverified_page',
    description:
      "A small page in the clear, with no control, and with neither the site's name in its title nor headers of its own. A gateway may have sent it.",
    when: "is_anonymous_page AND ctrl_http = 'absent'",
    weights: [0.3, 0.2, 0.5],
  },
  {
    id: 'response_received',
    description: 'A response came, and nothing speaks against it.',
    when: 'status > 0',
    weights: [0, 0, 0.7],
  },
  common.NONE,
];

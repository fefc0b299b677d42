import { timedOut, TOOL_FAULTS, wasDisrupted } from '../failures.js';
import type { Rule } from '../rule.js';
import * as common from './common.js';

const IS_DISRUPTED = wasDisrupted('tls_error');

/** For handshakes with ECH, over QUIC, or with a name that is not the server's. */
const FEATURE_RULES: readonly Rule[] = [
  {
    id: 'feature_refused',
    description:
      'A handshake with ECH, QUIC or a borrowed name ended in an alert or a certificate, as a server may choose.',
    when: `tls_failed AND feature != '' AND NOT ${IS_DISRUPTED}`,
    weights: [0.5, 0.5, 0],
    mechanism: 'tls.declined',
  },
  {
    id: 'fails_only_with_ech',
    description: 'The handshake with ECH was dropped or cut, and the one without succeeded.',
    when: `feature = 'ech' AND ${IS_DISRUPTED} AND baseline_ok`,
    weights: [0.8, 0.2, 0],
    mechanism: 'tls.ech',
  },
  {
    id: 'fails_only_with_name',
    description: 'The handshake with the name under test was dropped or cut, and the one with a harmless name was not.',
    when: `feature = 'sni' AND ${IS_DISRUPTED} AND baseline_ok`,
    weights: [0.8, 0.2, 0],
  },
  {
    id: 'quic_ctrl_also_failing',
    description: "The QUIC handshake failed, and so did the control's.",
    when: "feature = 'quic' AND tls_failed AND ctrl_quic = 'failing'",
    weights: [0.2, 0.8, 0],
    mechanism: 'tls.quic',
  },
  {
    id: 'fails_only_with_quic',
    description: 'The QUIC handshake was dropped or cut, while the host took TLS from this probe or QUIC from another.',
    when: `feature = 'quic' AND ${IS_DISRUPTED} AND (baseline_ok OR ctrl_quic = 'ok')`,
    weights: [0.7, 0.3, 0],
    mechanism: 'tls.quic',
  },
];

const TOOL_RULES: readonly Rule[] = [
  {
    id: 'tool_fault',
    description: 'The tool was missing or wrongly set up, or the server that it reached did not accept it.',
    when: `has_own_handshake AND match(tls_error, ${TOOL_FAULTS})`,
  },
  {
    id: 'failure_inside_tunnel',
    description: 'The tunnel came up and a fetch through it failed, which may be the doing of either end.',
    when: 'tls_failed AND was_bootstrapped',
    weights: [0.5, 0.5, 0],
    mechanism: 'tunnel.unusable',
  },
  {
    id: 'bootstrap_failed',
    description: 'A circumvention tool could not set up its tunnel.',
    when: 'tls_failed AND is_tunnel AND NOT was_bootstrapped AND NOT other_tls_ok',
    weights: [0.7, 0.3, 0],
    mechanism: 'tunnel.bootstrap',
  },
];

export const TLS_RULES: readonly Rule[] = [
  common.noData('tls', 'No handshake was tried.'),
  common.NOT_IN_SERVICE,
  common.BEHIND_FOREIGN_FILTER,
  common.BEHIND_TUNNEL,
  common.BEHIND_CAPTIVE_PORTAL,
  {
    id: 'baseline_only',
    description: 'The plain handshake that one with ECH or with the name under test is compared with.',
    when: "trial != '' AND feature = ''",
  },
  {
    id: 'name_let_through',
    description: 'The name under test reached the helper, whose certificate is for another name, as expected.',
    when: "feature = 'sni' AND tls_error = 'ssl_invalid_hostname'",
    weights: [0, 0, 0.8],
  },
  {
    id: 'certificate_valid',
    description: 'The handshake ended with a valid certificate.',
    when: 'has_valid_certificate',
    weights: [0, 0, 1],
  },
  {
    id: 'handshake_ok',
    description: "A handshake that checks no certificate, such as Tor's, obfs4's or STUN's, succeeded.",
    when: 'NOT tls_failed AND NOT has_valid_certificate',
    weights: [0, 0, 0.8],
  },
  ...common.probeFaults('tls'),
  ...TOOL_RULES,
  common.validationOnly('tls'),
  common.poolDepleted('tls'),
  common.mostAddressesCut('tls'),
  common.otherEndpointOk('tls'),
  ...FEATURE_RULES,
  {
    id: 'outdated_tls_library',
    description: 'A certificate was rejected by an engine that by then rejected good ones too.',
    when: "rejects_good_certificates AND tls_error IN ('ssl_invalid_certificate', 'ssl_unknown_authority')",
    weights: [0.5, 0.5, 0],
    mechanism: 'tls.certificate.unverified',
  },
  {
    id: 'handshake_stalled',
    description: "The server's part of the handshake came in a trickle and then timed out, where it should work.",
    when: `is_trickle AND ${timedOut('tls_error')} AND (ctrl_tls = 'ok' OR is_in_service)`,
    weights: [0.6, 0.4, 0],
    mechanism: 'throttle',
    isPartial: true,
  },
  {
    id: 'failure_ctrl_ok_ssl',
    description: 'A certificate error, where the control had none.',
    when: "tls_failed AND ctrl_tls = 'ok' AND startsWith(tls_error, 'ssl_')",
    weights: [0.9, 0.1, 0],
  },
  {
    id: 'failure_ctrl_ok_reset',
    description: "The handshake was reset, and the control's succeeded.",
    when: "tls_failed AND ctrl_tls = 'ok' AND tls_error = 'connection_reset'",
    weights: [0.8, 0.2, 0],
  },
  {
    id: 'failure_ctrl_ok_other',
    description: "The handshake failed in another way, and the control's succeeded.",
    when: "tls_failed AND ctrl_tls = 'ok' AND NOT startsWith(tls_error, 'ssl_') AND tls_error != 'connection_reset'",
    weights: [0.7, 0.3, 0],
  },
  {
    id: 'dns_untrusted',
    description: 'A failure on an address that came from a suspect answer.',
    when: 'tls_failed AND is_suspect',
  },
  { id: 'tcp_blocked', description: 'The connection had already failed.', when: 'tls_failed AND tcp_failed' },
  {
    id: 'failure_ctrl_also_failing',
    description: "The handshake failed, and so did the control's.",
    when: "tls_failed AND ctrl_tls = 'failing'",
    weights: [0.2, 0.8, 0],
  },
  {
    id: 'certificate_expired',
    description: "The certificate is for this host, and had expired by the probe's clock.",
    when: "has_expired_certificate AND ctrl_tls != 'ok'",
    weights: [0.1, 0.9, 0],
    mechanism: 'tls.certificate',
  },
  common.failureInService('tls'),
  common.failureNoCtrl('tls'),
  common.NONE,
];

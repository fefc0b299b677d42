import type { Rule } from '../rule.js';
import * as common from './common.js';

export const TLS_RULES: readonly Rule[] = [
  common.noData('tls', 'No handshake was tried.'),
  common.NOT_IN_SERVICE,
  common.BEHIND_FOREIGN_FILTER,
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
  common.validationOnly('tls'),
  common.otherEndpointOk('tls'),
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
  common.failureInService('tls'),
  common.failureNoCtrl('tls'),
  common.NONE,
];

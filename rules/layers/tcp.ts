import type { Rule } from '../rule.js';
import * as common from './common.js';

export const TCP_RULES: readonly Rule[] = [
  common.noData('tcp', 'No connection was tried.'),
  common.NOT_IN_SERVICE,
  common.HELPER_ONLY,
  common.BEHIND_FOREIGN_FILTER,
  common.BEHIND_TUNNEL,
  common.BEHIND_CAPTIVE_PORTAL,
  { id: 'connect_ok', description: 'The connection opened.', when: 'NOT tcp_failed', weights: [0, 0, 1] },
  {
    id: 'ipv6_broken_probe',
    description:
      'An IPv6 failure where most IPv6 connections fail: in this measurement or, if it has no control, in its session.',
    when: 'tcp_failed AND is_ipv6 AND session_lacks_ipv6',
  },
  ...common.probeFaults('tcp'),
  common.validationOnly('tcp'),
  common.poolDepleted('tcp'),
  common.mostAddressesCut('tcp'),
  common.otherEndpointOk('tcp'),
  {
    id: 'failure_ctrl_ok',
    description: 'The connection failed. The control reached this endpoint or, not having tried it, the host.',
    when: "tcp_failed AND ctrl_tcp = 'ok'",
    weights: [0.75, 0.25, 0],
  },
  {
    id: 'dns_untrusted',
    description: 'A failure on an address that came from a suspect answer.',
    when: 'tcp_failed AND is_suspect',
  },
  {
    id: 'failure_ctrl_also_failing',
    description: "The connection failed, and so did the control's.",
    when: "tcp_failed AND ctrl_tcp = 'failing'",
    weights: [0.25, 0.75, 0],
  },
  common.failureInService('tcp'),
  common.failureNoCtrl('tcp'),
  common.NONE,
];

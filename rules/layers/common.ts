import { type Layer, noDataId, type Rule } from '../rule.js';
import { arrayOf } from '../sql-text.js';

export function noData(layer: Layer, description: string): Rule {
  return { id: noDataId(layer), description, when: `NOT has_${layer}` };
}

export const NOT_IN_SERVICE: Rule = {
  id: 'not_in_service',
  description: "An app's endpoint that was not in service on that day, or that the app does not need.",
  when: 'is_unneeded',
};

export const BEHIND_FOREIGN_FILTER: Rule = {
  id: 'behind_foreign_filter',
  description: "The measurement met another country's blockpage, so it says nothing of the probe's country.",
  when: 'saw_foreign_filter',
};

export const NONE: Rule = { id: 'none', description: 'No other rule matches.', when: 'true' };

/** As a SQL array. */
export const LOCAL_FAILURES = arrayOf([
  'network_unreachable',
  'network_down',
  'address_not_available',
  'address_family_not_supported',
  'address_in_use',
  'bad_file_descriptor',
  'no_buffer_space',
  'interrupted',
  'operation_canceled',
  'permission_denied',
]);

/** Reasons why a failure is the probe's own. */
export function probeFaults(layer: Layer): Rule[] {
  return [
    {
      id: 'probe_fault',
      description: 'The probe had no network, ran out of a resource or was interrupted.',
      when: `${layer}_error IN ${LOCAL_FAILURES}`,
    },
    {
      id: 'outdated_test',
      description: 'A failure in a version of the nettest that no longer worked on that day.',
      when: `${layer}_failed AND is_outdated`,
    },
  ];
}

export function validationOnly(layer: 'tcp' | 'tls'): Rule {
  return {
    id: 'validation_only',
    description: 'A failure on a connection that only checked an address and was not needed to fetch the page.',
    when: `${layer}_failed AND is_validation`,
  };
}

export function otherEndpointOk(layer: Layer): Rule {
  return {
    id: 'other_endpoint_ok',
    description: 'A failure, but another address of the host or member of the pool worked, as a client would find.',
    when: `${layer}_failed AND other_${layer}_ok`,
  };
}

export function failureInService(layer: Layer, condition = 'true'): Rule {
  return {
    id: 'failure_in_service',
    description: "A failure on an app's endpoint that is declared to be in service.",
    when: `${layer}_failed AND is_in_service AND ${condition}`,
    weights: [0.7, 0.3, 0],
  };
}

export function failureNoCtrl(layer: Layer): Rule {
  return {
    id: 'failure_no_ctrl',
    description: 'A failure, and no control to compare it with.',
    when: `${layer}_failed AND ctrl_${layer} = 'absent'`,
    weights: [0.5, 0.5, 0],
  };
}

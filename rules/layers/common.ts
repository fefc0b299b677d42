import { LOCAL_FAILURES, timedOut } from '../failures.js';
import { type Layer, LAYERS, noDataId, type Rule } from '../rule.js';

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

export const BEHIND_TUNNEL: Rule = {
  id: 'behind_tunnel',
  description: "A VPN on the device answered with a stand-in address, so this says nothing of the probe's network.",
  when: 'saw_fake_address',
};

export const BEHIND_CAPTIVE_PORTAL: Rule = {
  id: 'behind_captive_portal',
  description: 'A gateway held the probe back until its user signs in, so this says nothing of the network beyond.',
  when: 'saw_captive_portal',
};

export const HELPER_ONLY: Rule = {
  id: 'helper_only',
  description: 'A step on the way to the helper that a name is tried on. It says nothing of that name.',
  when: "trial = 'sni'",
};

export const NONE: Rule = { id: 'none', description: 'No other rule matches.', when: 'true' };

/** Reasons why a failure is the probe's own. */
export function probeFaults(layer: Layer): Rule[] {
  return [
    {
      id: 'probe_fault',
      description:
        'The probe had no network, ran out of a resource, was interrupted, or timed out while its device slept.',
      when: `${layer}_error IN ${LOCAL_FAILURES} OR (was_suspended AND ${timedOut(`${layer}_error`)})`,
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

/** Matches the failures of a depleted pool, which its working members would otherwise excuse. */
export function poolDepleted(layer: Layer): Rule {
  return {
    id: 'pool_depleted',
    description:
      'Some members of the pool work, but it has lost far more than it does elsewhere, and this is one of them.',
    when: `${layer}_failed AND lost_on_layer = ${LAYERS.indexOf(layer) + 1} AND other_${layer === 'dns' ? 'tcp' : layer}_ok`,
    weights: [0.7, 0.3, 0],
    isPartial: true,
  };
}

/** Matches resets on most addresses, which one working address would otherwise excuse. */
export function mostAddressesCut(layer: Exclude<Layer, 'dns'>): Rule {
  return {
    id: 'most_addresses_cut',
    description: "One address got through, but most of the host's were reset, and the control's were not.",
    when: `${layer}_failed AND is_cut AND most_are_cut AND other_${layer}_ok AND ctrl_${layer} = 'ok'`,
    weights: [0.7, 0.3, 0],
    isPartial: true,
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

import { DNS_RULES } from './layers/dns.js';
import { HTTP_RULES } from './layers/http.js';
import { TCP_RULES } from './layers/tcp.js';
import { TLS_RULES } from './layers/tls.js';
import {
  classOf,
  type Evidence,
  evidenceOf,
  type Layer,
  LAYERS,
  type Registry,
  type RuleClass,
  verdictOf,
} from './rule.js';
import type { Verdict } from './verdicts.js';

export const REGISTRY: Registry = { dns: DNS_RULES, tcp: TCP_RULES, tls: TLS_RULES, http: HTTP_RULES };

/** Follows OONI's version 2 in `analysis_rules_version`. The column `rule_set` names the exact rules. */
export const RULES_VERSION = 3;

/** A rule as people and other programs see it. */
export interface RuleListing {
  readonly layer: Layer;
  readonly id: string;
  readonly blocked: number;
  readonly down: number;
  readonly ok: number;
  readonly evidence: Evidence;
  readonly class: RuleClass;
  readonly verdict: Verdict;
  /** Empty if there is none, or if the failure names it. */
  readonly mechanism: string;
  readonly description: string;
  readonly condition: string;
}

/** Every rule, by layer and in order. */
export function listRules(registry: Registry = REGISTRY): RuleListing[] {
  return LAYERS.flatMap((layer) =>
    registry[layer].map((rule) => {
      const { id, weights: [blocked, down, ok] = [0, 0, 0], mechanism = '', description, when: condition } = rule;
      const outcome = { evidence: evidenceOf(rule), class: classOf(rule), verdict: verdictOf(rule) };
      return { layer, id, blocked, down, ok, ...outcome, mechanism, description, condition };
    }),
  );
}

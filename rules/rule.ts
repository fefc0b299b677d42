import type { Mechanism } from './mechanisms.js';
import type { Verdict } from './verdicts.js';

export const LAYERS = ['dns', 'tcp', 'tls', 'http'] as const;
export type Layer = (typeof LAYERS)[number];

/** Weakest first. `discarded` is an observation that says nothing about this layer. */
export const EVIDENCE_LEVELS = ['none', 'discarded', 'scored'] as const;
export type Evidence = (typeof EVIDENCE_LEVELS)[number];

export type RuleClass = 'unknown' | 'ok' | 'down' | 'blocked';

export type Weights = readonly [blocked: number, down: number, ok: number];

export interface Rule {
  /** Public, and unique within the layer. Keep it while its meaning holds. */
  readonly id: string;
  readonly description: string;
  /** SQL over the facts of `sql/analysis/facts.sql`. It must not assume that earlier rules failed to match. */
  readonly when: string;
  /** Without weights, the rule discards what was seen. */
  readonly weights?: Weights;
  /** Default: the one that the failure itself suggests. */
  readonly mechanism?: Mechanism;
  /** The evidence is a thing that only a censor makes, so it needs no control. */
  readonly isArtefact?: true;
  /** Something still gets through, so the target is impaired and not blocked. */
  readonly isPartial?: true;
}

/** In each layer's list, the first rule that matches an endpoint wins. */
export type Registry = Readonly<Record<Layer, readonly Rule[]>>;

/** The id of a layer that the measurement did not reach or try. */
export function noDataId(layer: Layer): string {
  return `no_${layer}_data`;
}

export function evidenceOf({ id, weights }: Rule): Evidence {
  if (weights) return 'scored';
  return id === 'none' || LAYERS.some((layer) => id === noDataId(layer)) ? 'none' : 'discarded';
}

/** The class follows the weights, so that recalibrating a rule is one edit. */
export function classOf({ weights: [blocked, down, ok] = [0, 0, 0] }: Rule): RuleClass {
  if (blocked > 0.5) return 'blocked';
  if (down > 0.5) return 'down';
  return ok > 0.5 ? 'ok' : 'unknown';
}

/** What a measurement is called when this rule decides it. */
export function verdictOf(rule: Rule): Verdict {
  const ruleClass = classOf(rule);
  if (ruleClass !== 'blocked') return ruleClass === 'unknown' ? 'insufficient' : ruleClass;
  if (rule.isArtefact) return 'blocked';
  return rule.isPartial ? 'impaired' : 'likely_blocked';
}

import { describeMechanism } from '../../rules/mechanisms.js';
import type { RuleListing } from '../../rules/registry.js';
import { type Layer, noDataId, type RuleClass } from '../../rules/rule.js';
import { SUPPORTED_TESTS } from '../platform/nettest-names.js';
import type { AnalysisWebMeasurementRow } from '../platform/rows/analysis.js';
import type { Tampering } from './explanation-middlebox.js';
import type { MeasurementRows } from './explanation-rows.js';

/** These rules also fire without a control, although their usual descriptions mention one. */
const WITHOUT_CONTROL: Readonly<Record<string, string>> = {
  'dns bogon_not_in_ctrl': "An address that cannot be routed, for an app's endpoint that is declared to be in service.",
  'dns tls_consistent_answer':
    'The address, or another in the answer, served a valid certificate for the name to this probe or on two networks.',
  'dns answer_no_ctrl': 'An answer, and no control to compare it with.',
  'dns bogon_no_ctrl': 'An address that cannot be routed, and no control to compare it with.',
  'http country_consistent_blockpage': "The response has a fingerprint expected in the probe's country.",
  'http response_over_valid_tls': 'The site itself answered over valid TLS.',
  ...Object.fromEntries(
    ['tcp', 'tls', 'http'].map((layer) => [
      `${layer} most_addresses_cut`,
      "One address got through, but most of the host's were reset.",
    ]),
  ),
};

/** What a rule says, in words that name no control if no helper tried the host in that hour. */
export function describeRule({ layer, id, description }: RuleListing, hasControl: boolean): string {
  return hasControl ? description : (WITHOUT_CONTROL[`${layer} ${id}`] ?? description);
}

/** Which control the rules had, if not the measurement's own. Empty if they had that, or had nothing to judge. */
export function controlSentence({ control, control_failure, hour_control, endpoints }: MeasurementRows): string {
  if (control.length > 0 || endpoints.length === 0) return '';
  const own = control_failure
    ? `Its test helper failed (${control_failure.trim()}), so it has no control of its own.`
    : 'It has no control of its own.';
  return hour_control.length > 0
    ? `${own} Where a rule speaks of the control, that is what helpers saw for other measurements in this hour, as far as two networks agree on it.`
    : `${own} No helper saw the same names in this hour either.`;
}

/** A connection to a false address may open, as one to 0.0.0.0 does on the device itself. That reaches no member. */
function poolSentence({ pool_tried, pool_lost, pool_down }: AnalysisWebMeasurementRow, misled: number): string {
  if (pool_tried === 0) return '';
  const down = pool_down > 0 ? ` Of those, ${pool_down} failed in nearly every country in that hour.` : '';
  if (misled > 0)
    return `${misled} of the pool's names got a false address, so a connection that opened there did not reach the service.`;
  return `${pool_tried - pool_lost} of ${pool_tried} members of the pool were reached, and ${pool_lost} of ${pool_tried} failed.${down}`;
}

interface LayerOutcome {
  readonly layer: Layer;
  readonly class: RuleClass;
  readonly failure: string | null;
  readonly rule: { readonly id: string; readonly description: string };
}

/** Why there is no verdict: the rule that discarded its first failure, or else its last step. */
function doubtSentence({ verdict, rule_set }: AnalysisWebMeasurementRow, layers: readonly LayerOutcome[]): string {
  if (verdict !== 'insufficient') return '';
  if (rule_set === '') return 'None of its imported scores is above one half.';
  const tried = layers.filter(({ layer, rule }) => rule.id !== noDataId(layer));
  const last = tried.at(-1);
  if (!last) return 'It tried no step that the rules judge.';
  const failed = tried.find(({ failure, class: outcome }) => failure && outcome === 'unknown');
  if (failed) return `Why: ${failed.rule.description}`;
  const why = last.class === 'unknown' ? `Why: ${last.rule.description} ` : '';
  return `${why}Nothing that it recorded shows whether the ${last.layer === 'http' ? 'page loads' : 'service answers'}.`;
}

function mechanismSentence({
  verdict,
  mechanism,
  failed_hostname,
  target,
  findings,
  rule_set,
}: AnalysisWebMeasurementRow): string {
  const place = failed_hostname && failed_hostname !== target ? `, at ${failed_hostname}` : '';
  if (mechanism === '') {
    const isUnjudged = findings.length === 0 && rule_set !== '';
    return isUnjudged
      ? "It asked only resolvers other than the system's, whose answers are stored and not judged."
      : '';
  }
  if (verdict !== 'insufficient') return `It saw ${describeMechanism(mechanism)}${place}.`;
  // Rows from other rule sets may call any rejected certificate a replaced one.
  const seen = describeMechanism(mechanism.startsWith('tls.mitm') ? 'tls.certificate.unverified' : mechanism);
  return `It saw ${seen}${place}, which alone shows neither blocking nor access.`;
}

/** What a verdict rests on, in sentences that claim no more than it does. `misled` counts the names that got a false address. */
export function reasonOf(row: AnalysisWebMeasurementRow, layers: readonly LayerOutcome[], misled: number): string {
  return [mechanismSentence(row), poolSentence(row, misled), doubtSentence(row, layers)].filter(Boolean).join(' ');
}

function tamperingSentence({ seen }: Tampering): string {
  if (seen === null) return 'It could not tell whether there was tampering.';
  return seen
    ? 'It saw tampering: something between the probe and the helper changed the traffic. That need not be a censor.'
    : 'It saw no tampering.';
}

/** What to say of a measurement that has no judgment. */
export function remarkOn(
  test: string,
  { is_supported, endpoints }: Pick<MeasurementRows, 'is_supported' | 'endpoints'>,
  tampering: Tampering | null,
): string {
  if (tampering) return tamperingSentence(tampering);
  if (!is_supported) {
    return SUPPORTED_TESTS.some((name) => name === test)
      ? `The test ${test} was unsupported when this was read. Read it again with --reingest to have it judged.`
      : `The test ${test} is unsupported: the measurement is counted, and nothing in it is read or judged.`;
  }
  if (endpoints.length === 0) return 'Its test keys gave no observation, so there is nothing to judge.';
  if (endpoints.every(({ tags }) => tags.includes('tunnel')))
    return 'All that it observed went through a tunnel, and it does not say how the tunnel was set up.';
  return 'Its hour has not been scored yet.';
}

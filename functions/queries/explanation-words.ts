import { describeMechanism } from '../../rules/mechanisms.js';
import { SUPPORTED_TESTS } from '../platform/nettest-names.js';
import type { AnalysisWebMeasurementRow } from '../platform/rows/analysis.js';
import type { Tampering } from './explanation-middlebox.js';
import type { MeasurementRows } from './explanation-rows.js';

function poolSentence({ pool_tried, pool_lost, pool_down }: AnalysisWebMeasurementRow): string {
  if (pool_tried === 0) return '';
  const down = pool_down > 0 ? ` Of those, ${pool_down} failed in nearly every country in that hour.` : '';
  return `${pool_tried - pool_lost} of ${pool_tried} members of the pool were reached, and ${pool_lost} of ${pool_tried} failed.${down}`;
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
  // Rows of earlier rule sets called any rejected certificate a replaced one.
  const seen = describeMechanism(mechanism.startsWith('tls.mitm') ? 'tls.certificate.unverified' : mechanism);
  return `It saw ${seen}${place}, which alone shows neither blocking nor access.`;
}

/** What a verdict rests on, in sentences that claim no more than it does. Empty if there is nothing to add. */
export function reasonOf(row: AnalysisWebMeasurementRow): string {
  return `${mechanismSentence(row)} ${poolSentence(row)}`.trim();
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

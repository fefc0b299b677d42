import { flatten } from 'es-toolkit';
import { DETECTION } from '../../../../rules/detection.js';
import { traitsOf } from '../../../../rules/symptoms.js';
import { HOUR } from '../../../platform/time.js';
import { weigh } from '../cases.js';
import { failureGain, goodGain } from '../likelihood.js';
import { gainOf, noiseOf, type Sample } from '../samples.js';
import { noiseAbroad } from './abroad.js';
import type { Rival } from './rival.js';

const { weatherShares, weatherHours } = DETECTION.rivals;

/** The evidence that a spell of this share was going on already, in the votes up to the onset. One failure is none. */
function spellBefore({ series, onset, symptom, failures }: Sample, share: number): number {
  const failure = failureGain(failures[0]?.baseline ?? 1, share);
  const evidence = flatten(series.map((each) => each.votes))
    .filter(({ time }) => time < onset)
    .sort((a, b) => a.time - b.time)
    .reduce(
      (sum, { outcome }) => Math.max(0, sum + (outcome === symptom ? failure : outcome === 'ok' ? goodGain(share) : 0)),
      0,
    );
  return Math.max(0, evidence - failure);
}

/**
 * A bad spell: timeouts that strike a part of the observers, as real series show for hours or months with no block. It
 * costs the more, the larger its share and the less the target fails otherwise, here and abroad.
 */
export const weather: Rival = (found, context) => {
  const struck = found.members.filter(({ symptom }) => traitsOf(symptom).isWeather);
  const [strongest] = struck;
  if (!strongest) return undefined;
  // A place with no past may be as noisy as any.
  const noise = found.kind === 'standing' ? 1 : Math.max(noiseOf(strongest), noiseAbroad(found, strongest, context));
  // Each service needs a spell of its own, but for those at one provider.
  const families = Math.min(
    found.scope.cause ? 2 : Infinity,
    new Set(struck.map(({ place }) => place.site.family)).size,
  );
  const scores = weatherShares.map((share) => {
    const { evidence } = weigh(found, (sample) => (traitsOf(sample.symptom).isWeather ? gainOf(sample, share) : 0));
    const cost = (context.thresholds.weather_cost * share) / (1 - share) / Math.sqrt(noise);
    return evidence - cost * families + (context.isRelated ? 0 : Math.min(cost, spellBefore(strongest, share)));
  });
  // A part of the observers shows a block only if it is most of them, and lasts or is corroborated.
  const [total, , most] = DETECTION.block.shares;
  const isCorroborated =
    context.isRelated || new Set(struck.map(({ place }) => place.network)).size >= DETECTION.events.several;
  const isShort = !isCorroborated && context.now - found.onset < weatherHours * HOUR;
  const mayBeSpell = struck.length === found.members.length && found.share < (isShort ? total : most);
  return {
    kind: 'suspected',
    scope: 'weather',
    lead: Math.min(mayBeSpell ? 0 : Infinity, found.evidence - Math.max(...scores)),
  };
};

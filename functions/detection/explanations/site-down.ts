import { DETECTION, isMost } from '../../../rules/detection.js';
import { groupBy, sumOf } from '../../platform/collections.js';
import { DAY, HOUR } from '../../platform/time.js';
import { shareOf, total } from '../changepoints/baseline.js';
import { countBlockpages } from '../votes/vote.js';
import { type Case, failsAlike, type Support } from './case.js';

const ABROAD = DETECTION.explanations.abroad;

/** What each other country says for an outage. One that was failing already says nothing of a change. */
function evidenceByCountry({ abroad, meanwhile, hasOnset, share, from }: Case): number[] {
  const earlier = abroad.filter(({ hour }) => hour < from - ABROAD.marginHours * HOUR);
  const pasts = groupBy(hasOnset ? earlier : [], ({ probe_cc }) => probe_cc);
  return [...groupBy(meanwhile, ({ probe_cc }) => probe_cc)]
    .filter(([probe_cc]) => shareOf(total(pasts.get(probe_cc)?.slice(-ABROAD.latestHours) ?? [])) < ABROAD.failingShare)
    .map(([, rows]) =>
      Math.max(-ABROAD.mostPerCountry, Math.min(ABROAD.mostPerCountry, failsAlike(total(rows), share))),
    );
}

/** Hypothesis: the site is down, so other countries fail in the same hours. */
export function siteDown(facts: Case): Support {
  const { failures, hasOnset } = facts;
  if (countBlockpages(failures) >= ABROAD.blockpageShare * failures.length) return undefined;
  const countries = evidenceByCountry(facts);
  const evidence = sumOf(countries, Number);
  const failing = countries.filter((each) => each > 0).length;
  const isSure = failing >= ABROAD.surely.countries && evidence >= ABROAD.surely.evidence;
  if (!hasOnset) return isSure && failing === countries.length ? 'finding' : undefined;
  const working = countries.filter((each) => each <= -ABROAD.mostPerCountry).length;
  const isUp = isMost(countries.length - failing, countries.length) || working * ABROAD.failingPerWorking > failing;
  if (evidence <= 0 || isUp) return undefined;
  return isSure ? 'finding' : 'doubt';
}

/** Whether the site has been seen to work abroad since the onset. */
export function worksAbroad(facts: Case): boolean {
  return sumOf(evidenceByCountry(facts), Number) <= ABROAD.worksEvidence;
}

/** Whether other countries measure the site so often that their word, which has not come yet, is worth waiting for. */
export function awaitsAbroad(facts: Case): boolean {
  const { abroad, from, until } = facts;
  const wait = ABROAD.waitHours * HOUR;
  const hours = new Set(
    abroad.map(({ hour }) => hour).filter((hour) => hour < from && hour >= from - ABROAD.days * DAY),
  );
  return until - from < wait && hours.size >= (ABROAD.days * DAY) / wait && !worksAbroad(facts);
}

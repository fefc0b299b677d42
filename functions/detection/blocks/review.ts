import { DETECTION } from '../../../rules/detection.js';
import { groupBy } from '../../platform/collections.js';
import { HOUR, type Seconds } from '../../platform/time.js';
import { failuresOf, type Reading, shareOf, tallyOf } from '../changepoints/baseline.js';
import { isIndependent } from '../changepoints/independence.js';
import { inOrder, oneEach } from '../changepoints/pools.js';
import { findRise } from '../changepoints/rise.js';
import { eventFor } from '../events/assign.js';
import { failsAlike } from '../explanations/case.js';
import { explainByNetwork, explainEach, type Explanation, isUpAbroad, type Suspect } from '../explanations/explain.js';
import { endOfHour } from '../votes/vote.js';
import { type Block, isOpen, latestEnd, latestStart, reaches, releaseOf } from './block.js';
import type { CountryHour } from './country-hour.js';
import { inquiryOf } from './declare.js';
import { byLatestSymptom, datedTogether } from './members.js';
import { openBlocks, withdraw } from './open.js';

const { holdHours, reviewHours, lookSpacing, lookVotes, caseHours } = DETECTION.explanations;

type Reviewed = Suspect & { readonly block: Block };

/** A block as the suspect that it was, with each failure weighed against the past before its onset. */
function suspectOf(now: CountryHour, block: Block): Reviewed[] {
  const series = now.seriesUnder(block);
  const readings = series ? now.readings(series, block.failure, [block]) : [];
  // Whether the other releases fail too is what is asked.
  const ofAll = { ...block, software_version: '' };
  const inside = readings.filter(
    ({ vote }) => vote.time >= latestStart(block) && vote.time < latestEnd(block) && reaches(ofAll, vote),
  );
  const first = inside.find(({ failed }) => failed);
  if (!series || !first) return [];
  const rate = Math.max(first.rate, DETECTION.baseline.usualNoise);
  const during = inside
    .slice(inside.indexOf(first))
    .map((reading) => ({ ...reading, rate: Math.min(reading.rate, rate) }));
  return [{ block, series, during, before: readings.filter(({ vote }) => vote.time < first.vote.time) }];
}

/** Looks come with new votes, hourly at first and then ever more rarely. */
function isDue(now: CountryHour, blocks: readonly Block[], since: Seconds): boolean {
  const hours = blocks.flatMap((block) => now.votesUnder(block).slice(-lookVotes)).map(({ time }) => endOfHour(time));
  const step = (time: Seconds): number => Math.floor(Math.log(1 + (time - since) / HOUR) / Math.log(lookSpacing));
  const previous = hours.reduce((latest, hour) => (hour < now.until ? Math.max(latest, hour) : latest), since);
  return hours.includes(now.until) && step(now.until) > step(previous);
}

async function explainAll(
  now: CountryHour,
  suspects: readonly [Reviewed, ...Reviewed[]],
): Promise<Map<string, Explanation>> {
  const { failure } = suspects[0].block;
  const elsewhere = await explainEach(inquiryOf(now, suspects, failure));
  const left = suspects.filter(({ series }) => !elsewhere.has(series.service));
  return new Map([...elsewhere, ...(left.length > 0 ? await explainByNetwork(inquiryOf(now, left, failure)) : [])]);
}

/** A clear explanation that comes soon enough takes a block out of its event, which retracts what was said of it. */
function demote(now: CountryHour, suspects: readonly Reviewed[], explained: ReadonlyMap<string, Explanation>): void {
  for (const { block, during } of suspects) {
    const explanation = explained.get(block.service);
    if (!explanation || explanation.support !== 'finding' || explanation.kind === block.kind || block.starts.length > 1)
      continue;
    const started_at = latestStart(block);
    const onset = {
      ...block,
      kind: explanation.kind,
      places: [block],
      address: undefined,
      started_at,
      last_good_at: started_at,
    };
    now.update(block, {
      kind: explanation.kind,
      software_version: releaseOf(explanation.kind, failuresOf(during)),
      ...eventFor(onset, now.blocks),
    });
  }
}

/** What nothing explains any more, and still fails, is a block from this hour on. */
function promote(now: CountryHour, unexplained: readonly Reviewed[]): void {
  // A probe on which nothing works says nothing of a site, however long it goes on.
  const counts = ({ vote }: Reading): boolean => !vote.is_cut_off && vote.time >= now.until - caseHours * HOUR;
  const lately = (suspects: readonly Reviewed[]): ReturnType<typeof tallyOf> =>
    tallyOf(oneEach(suspects.flatMap(({ during }) => during).filter(counts)));
  const failing = [...groupBy(unexplained, ({ series }) => series.service).values()]
    .filter((own) => own.some(({ during }) => during.at(-1)?.failed))
    // An outage that has lasted for days no longer looks like a change abroad, so it must be seen to be over there.
    .filter((own) => own[0].block.kind !== 'site_down' || isUpAbroad(inquiryOf(now, own, own[0].block.failure)))
    .flat();
  const tally = lately(failing);
  const evidence = failsAlike(tally, shareOf(tally));
  if (!failing[0] || evidence < now.inputs.threshold - DETECTION.rise.setDiscount) return;
  // The change was more than one probe's when it was held, but what is left of it may not be.
  const history = inOrder(failing.flatMap(({ before, during }) => [...before, ...during]));
  if (!isIndependent(findRise(inOrder(failing.flatMap(({ during }) => during))), history, now.until)) return;
  for (const { block } of failing) withdraw(now, block);
  const suspects = datedTogether(failing.map(byLatestSymptom));
  openBlocks(now, { suspects, kind: 'blocking', failure: failing[0].block.failure, evidence });
}

/** Explains again each event that is still held or under review, and no other. */
export async function review(now: CountryHour): Promise<void> {
  const reviewed = now.blocks.filter(
    ({ has_onset, failure, kind }) => has_onset && failure !== 'refused' && kind !== 'standing',
  );
  for (const all of groupBy(reviewed, ({ event_id, failure }) => `${event_id}/${failure}`).values()) {
    const isHeld = all[0].kind !== 'blocking';
    const blocks = isHeld ? all.filter(isOpen) : all;
    const since = Math.min(...blocks.map((block) => (isHeld ? block.last_detected_at : block.detected_at)));
    if (now.until - since > (isHeld ? holdHours : reviewHours) * HOUR || !isDue(now, blocks, since)) continue;
    const [first, ...others] = blocks.flatMap((block) => suspectOf(now, block));
    if (!first) continue;
    const explained = await explainAll(now, [first, ...others]);
    demote(now, [first, ...others], explained);
    if (isHeld)
      promote(
        now,
        [first, ...others].filter(({ series }) => !explained.has(series.service)),
      );
  }
}

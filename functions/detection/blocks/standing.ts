import { DETECTION } from '../../../rules/detection.js';
import { greatest, groupBy, setOf } from '../../platform/collections.js';
import { HOUR } from '../../platform/time.js';
import { failuresOf } from '../changepoints/baseline.js';
import { inOrder } from '../changepoints/pools.js';
import { isStanding, withoutPast } from '../changepoints/standing.js';
import { eventOfBlock } from '../events/assign.js';
import { explainEach, type Suspect } from '../explanations/explain.js';
import { countObservers, type Failure, placeOf, type Series } from '../votes/vote.js';
import { type Block, isOpen, latestStart } from './block.js';
import type { CountryHour } from './country-hour.js';
import { inquiryOf } from './declare.js';
import { sparedPages } from './members.js';
import { openBlocks } from './open.js';

const { votesIfKnown } = DETECTION.standing;

/** The series of a service that have failed ever since they were first seen: pages if others work, or else targets. */
function suspectsOf(now: CountryHour, service: string, failure: Failure): Suspect[] {
  const suspects = now.seriesOf(service).flatMap((series) => {
    // What comes after a block that has ended has a past, and needs an onset.
    if (now.blocksAt(series).some((block) => block.failure === failure && !isOpen(block))) return [];
    const readings = withoutPast(now.readings(series, failure));
    const during = readings.slice(readings.findIndex(({ failed }) => failed));
    return countObservers(failuresOf(during)) >= votesIfKnown ? { series, before: [], during } : [];
  });
  return [...groupBy(suspects, ({ series }) => placeOf(series)).values()].flatMap((own) => {
    const isDns = failuresOf(own[0].during).every(({ layer }) => layer === 'dns');
    const isOfPages = !isDns && sparedPages(now, own[0].series, failure, 0) >= DETECTION.dates.reachVotes;
    return own.filter(({ series }) => (series.input !== '') === isOfPages);
  });
}

/** A network that is first seen in the middle of something is part of that, and no event. */
function hostOf(now: CountryHour, { series, during }: Suspect, failure: Failure): Block | undefined {
  const seen = (during[0]?.vote.time ?? 0) + DETECTION.members.earlyHours * HOUR;
  const open = now.blocksOf(series.service).filter((block) => isOpen(block) && block.failure === failure);
  return greatest(
    open.filter((block) => !block.has_onset || latestStart(block) <= seen),
    ({ event_started_at }) => event_started_at,
  );
}

/** Opens the blocks that are older than the data on them, for the services of these failing series. */
export async function findStanding(now: CountryHour, failing: readonly Series[], failure: Failure): Promise<void> {
  const unknown: Suspect[][] = [];
  for (const service of setOf(failing.map((series) => series.service))) {
    const hosts = groupBy(suspectsOf(now, service, failure), (suspect) => hostOf(now, suspect, failure));
    for (const [host, suspects] of hosts) {
      if (host)
        openBlocks(now, {
          suspects,
          kind: host.kind,
          failure,
          evidence: 0,
          hasOnset: false,
          event: eventOfBlock(host),
        });
      else if (isStanding(inOrder(suspects.flatMap(({ during }) => during)))) unknown.push(suspects);
    }
  }
  const explained = await explainEach({ ...inquiryOf(now, unknown.flat(), failure), hasOnset: false });
  for (const suspects of unknown) {
    const explanation = explained.get(suspects[0]?.series.service ?? '');
    // Nothing looks at these again, so a doubt waits for more votes.
    if (explanation?.support === 'doubt') continue;
    openBlocks(now, { suspects, kind: explanation?.kind ?? 'standing', failure, evidence: 0, hasOnset: false });
  }
}

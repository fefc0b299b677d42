import { isWithin, type Reach } from '../../cli/synthetic/world.js';
import { groupBy } from '../../functions/platform/collections.js';
import { DAY, fromIso, HOUR, type TimeRange } from '../../functions/platform/time.js';
import type { Block } from '../../functions/queries/blocks.js';
import type { Planted, Scenario } from './scenario.js';

const NAMED_WITHIN = 3 * DAY;
const DATED_WITHIN = 2 * HOUR;

export interface BlockScore {
  readonly name: string;
  /** Of a set: whether each site was named in time. */
  readonly named: readonly boolean[];
  /** For each series with a session an hour: whether its onset, and any end, is right. */
  readonly dated: readonly boolean[];
  /** Sites in its event that were never blocked. */
  readonly wronged: readonly string[];
}

function truthOf(reaches: readonly Reach[], url: string, probe_asn: number): TimeRange | undefined {
  const ranges = reaches
    .filter(({ urls, asns }) => urls?.includes(url) && (asns?.includes(probe_asn) ?? true))
    .flatMap(({ range }) => range ?? []);
  return ranges[0] && { from: ranges[0].from, to: ranges.at(-1)?.to ?? 0 };
}

function datesOf(
  { probe_cc, reaches = [] }: Planted,
  blocks: readonly Block[],
  { visits, range }: Scenario,
): boolean[] {
  const urls = new Set(reaches.flatMap((reach) => reach.urls ?? []));
  const own = visits.filter(({ probe, url }) => probe.probe_cc === probe_cc && urls.has(url));
  return [...groupBy(own, ({ probe, url }) => `${probe.probe_asn} ${url}`).values()].flatMap(
    ({ length, 0: { probe, url } }) => {
      const truth = truthOf(reaches, url, probe.probe_asn);
      if (!truth || length < (range.to - range.from) / HOUR) return [];
      const found = blocks.filter(
        (block) =>
          block.probe_asn === probe.probe_asn &&
          (block.input ? block.input === url : block.target === new URL(url).hostname),
      );
      const [first, last] = [found.at(-1), found[0]];
      const isRight = (time: string | null | undefined, wanted: number): boolean =>
        Math.abs(fromIso(time ?? '') - wanted) <= DATED_WITHIN;
      return [
        isRight(first?.started_at, truth.from),
        ...(isWithin(truth.to, range) ? [isRight(last?.ended_at, truth.to)] : []),
      ];
    },
  );
}

/** Scores the sites and the dates of what was planted. A block that was not found has both dates wrong. */
export function scoreBlocks(all: readonly Block[], scenario: Scenario): BlockScore[] {
  return scenario.planted
    .filter(({ reaches }) => reaches)
    .map((planted) => {
      const { name, probe_cc, targets, range, isSet } = planted;
      const ofCountry = all.filter((block) => block.probe_cc === probe_cc && block.kind === 'blocking');
      const blocks = ofCountry.filter(
        ({ target, detected_at }) => targets.includes(target) && fromIso(detected_at) > range.from,
      );
      const events = new Set(blocks.map(({ event_id }) => event_id));
      const isNamed = (target: string): boolean =>
        blocks.some((block) => block.target === target && fromIso(block.detected_at) <= range.from + NAMED_WITHIN);
      return {
        name,
        named: isSet ? targets.map(isNamed) : [],
        dated: datesOf(planted, blocks, scenario),
        wronged: [
          ...new Set(
            ofCountry
              .filter(({ event_id, target }) => events.has(event_id) && !targets.includes(target))
              .map(({ target }) => target),
          ),
        ],
      };
    });
}

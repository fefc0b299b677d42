import { entryOf, groupBy } from '../../platform/collections.js';
import { type Seconds, startOfHour } from '../../platform/time.js';
import { type Reading, readingsOf } from '../changepoints/baseline.js';
import type { Changepoint } from '../changepoints/ooni-rows.js';
import type { Surroundings } from '../explanations/surroundings.js';
import type { Call } from '../votes/calls.js';
import { type Failure, placeOf, type Series, type Vote } from '../votes/vote.js';
import { type Block, isOpen, lastsAt, latestEnd, latestStart, reaches } from './block.js';

export interface HourInputs {
  readonly probe_cc: string;
  /** The end of the hour. No series has a later vote. */
  readonly until: Seconds;
  /** All those of some services. */
  readonly series: readonly Series[];
  /** Single networks of other services. They were picked for failing, so they must not be pooled. */
  readonly strays: readonly Series[];
  /** Those of all these services, as they stood at the start of the hour. */
  readonly blocks: readonly Block[];
  readonly call: Call;
  /** How many services the country measured on the day before. */
  readonly n_services: number;
  /** The evidence that a change needs in this country. */
  readonly threshold: number;
  readonly surroundings: Surroundings;
}

/** The votes and blocks of one country while an hour is judged. */
export class CountryHour {
  readonly until: Seconds;
  readonly changed = new Set<Block>();
  readonly changepoints: Changepoint[] = [];
  private readonly blocksByService: Map<string, Block[]>;
  private readonly blocksByPlace: Map<string, Block[]>;
  private readonly seriesByService: Map<string, Series[]>;
  private readonly seriesByPlace: Map<string, Series[]>;
  private readonly weighed = new Map<Series, Map<Failure, Reading[]>>();
  private readonly retested = new Map<number, { service: string; hour: Seconds }[]>();

  constructor(readonly inputs: HourInputs) {
    const series = [...inputs.series, ...inputs.strays];
    this.until = inputs.until;
    this.blocksByService = groupBy(inputs.blocks, ({ service }) => service);
    this.blocksByPlace = groupBy(inputs.blocks, placeOf);
    this.seriesByService = groupBy(series, ({ service }) => service);
    this.seriesByPlace = groupBy(series, placeOf);
  }

  get blocks(): Block[] {
    return [...this.blocksByService.values()].flat().filter(({ is_withdrawn }) => !is_withdrawn);
  }

  blocksOf(service: string): Block[] {
    return (this.blocksByService.get(service) ?? []).filter(({ is_withdrawn }) => !is_withdrawn);
  }

  /** The blocks on the target and network of a series. */
  blocksAt(place: Pick<Series, 'target' | 'probe_asn'>): Block[] {
    return (this.blocksByPlace.get(placeOf(place)) ?? []).filter(({ is_withdrawn }) => !is_withdrawn);
  }

  seriesOf(service: string): readonly Series[] {
    return this.seriesByService.get(service) ?? [];
  }

  /** The series of a target on a network: the whole of it, and any pages. */
  seriesAt(place: Pick<Series, 'target' | 'probe_asn'>): readonly Series[] {
    return this.seriesByPlace.get(placeOf(place)) ?? [];
  }

  /** The screen's repeats on a network, or with AS 0 in the country, of services that have ever worked there. */
  repeatsOn(asn: number): { service: string; hour: Seconds }[] {
    return entryOf(this.retested, asn, () => {
      const times = this.inputs.call.retests.get(asn)?.repeats;
      return (times ? this.inputs.series : [])
        .filter(({ probe_asn, votes }) => (asn === 0 || probe_asn === asn) && votes.some(({ vote }) => vote === 'ok'))
        .flatMap(({ service, votes }) =>
          votes
            .filter(({ vote, time }) => vote !== 'ok' && times?.has(time))
            .map(({ time }) => ({ service, hour: startOfHour(time) })),
        );
    });
  }

  seriesUnder(block: Block): Series | undefined {
    return this.seriesAt(block).find(({ input }) => input === block.input);
  }

  /** The votes that a block has reached since its latest onset. */
  votesUnder(block: Block): Vote[] {
    const from = latestStart(block);
    const votes = this.seriesUnder(block)?.votes ?? [];
    return votes.filter((vote) => vote.time >= from && reaches(block, vote));
  }

  /** The readings of a series that lie in no block, but for the blocks that are set aside. */
  readings(series: Series, failure: Failure, setAside: readonly Block[] = []): Reading[] {
    const weigh = (): Reading[] => {
      const blocks = this.blocksAt(series).filter((block) => block.failure === failure && !setAside.includes(block));
      return readingsOf(series, failure, (vote) =>
        blocks.some((block) => lastsAt(block, vote.time) && reaches(block, vote)),
      );
    };
    const known = entryOf(this.weighed, series, () => new Map<Failure, Reading[]>());
    return setAside.length > 0 ? weigh() : entryOf(known, failure, weigh);
  }

  /** Those of them that can be part of a new change: since the last block there ended. */
  freshReadings(series: Series, failure: Failure): Reading[] {
    const ended = this.blocksAt(series).filter((block) => block.failure === failure && !isOpen(block));
    const since = Math.max(0, ...ended.map(latestEnd));
    return this.readings(series, failure).filter(({ vote }) => vote.time >= since);
  }

  add(block: Block): void {
    // The same onset may have been withdrawn earlier, and is then the same block.
    const blocks = entryOf(this.blocksByPlace, placeOf(block), () => []);
    for (const earlier of blocks) if (earlier.block_id === block.block_id) this.changed.delete(earlier);
    blocks.push(block);
    entryOf(this.blocksByService, block.service, () => []).push(block);
    this.update(block, {});
  }

  update(block: Block, changes: Partial<Block>): void {
    this.changed.add(Object.assign(block, changes));
    for (const series of this.seriesAt(block)) this.weighed.delete(series);
  }
}

import { DETECTION, isMost } from '../../../rules/detection.js';
import { serviceOf } from '../../../rules/services.js';
import { compare, groupBy, setOf } from '../../platform/collections.js';
import type { Database } from '../../platform/database/database.js';
import { DAY, HOUR, type Seconds, stepsOf } from '../../platform/time.js';
import { Surroundings } from '../explanations/surroundings.js';
import { openChangeOf } from '../outcome.js';
import { pastVotesFor, seriesOf, type Track, type Wanted } from '../votes/read.js';
import { type Call, emptyCall } from '../votes/calls.js';
import type { Screened } from '../votes/screen.js';
import type { Vote } from '../votes/vote.js';
import type { Block } from './block.js';
import { CountryHour } from './country-hour.js';
import type { Entry, Journal } from './journal.js';
import { judgeHour } from './replay.js';

interface Hour {
  readonly until: Seconds;
  readonly call: Call;
  /** If the hour calls any service, all that the day has called so far, since they may be part of one change. */
  readonly called: readonly string[];
  /** How many votes from before the day each series shows. It only falls. */
  readonly past: number;
}

/** The targets with no block that mostly fail on this day, and often enough to be declared. */
function failingAnew(tracks: readonly Track[], blocks: readonly Block[], day: Seconds): string[] {
  const known = new Set(blocks.map(({ target }) => target));
  return [...groupBy(tracks, ({ target }) => target)].flatMap(([target, own]) => {
    const votes = known.has(target) ? [] : own.flatMap((each) => each.votes);
    const today = votes.filter(({ time }) => time >= day);
    const failed = (all: readonly Vote[]): number => all.filter(({ vote }) => vote === 'blocked').length;
    return failed(votes) >= DETECTION.standing.votes && isMost(failed(today), today.length) ? target : [];
  });
}

/**
 * The hours of a country's day that are still to be judged. What each one sees follows from the votes up to its end
 * and from the journal alone, so it is the same whichever hour a run starts from.
 */
export class CountryDay {
  readonly probe_cc: string;
  private readonly hours: readonly Hour[];
  /** The services of recent events, and those whose blocks have changed today, which every hour sees. */
  private readonly followed: Set<string>;

  constructor(
    private readonly db: Database,
    private readonly journal: Journal & { readonly threshold: number },
    screened: Screened,
  ) {
    const { probe_cc, day, since, entries } = journal;
    const { followed, calls } = screened;
    this.probe_cc = probe_cc;
    this.followed = new Set([...followed, ...entries.flatMap((entry) => entry.followed)]);
    const all = new Set([...followed, ...entries.flatMap(({ called }) => called)]);
    this.hours = stepsOf({ from: since, to: day + DAY }, HOUR)
      .filter((hour) => journal.hours[(hour - day) / HOUR])
      .map((hour) => {
        const call = calls.get(hour) ?? emptyCall();
        for (const id of call.services) all.add(id);
        return {
          until: hour + HOUR,
          call,
          called: call.services.size > 0 ? [...all] : [],
          past: pastVotesFor(all.size),
        };
      });
  }

  /** The votes that its hours may see. */
  wanted(): Wanted[] {
    const wanted = new Map<string, Wanted>();
    for (const { call, called, past } of this.hours.toReversed()) {
      const wholes = [...this.followed, ...called].map((service_id) => ({ service_id, probe_asn: 0 }));
      for (const place of [...wholes, ...call.strays]) {
        wanted.set(`${place.service_id}/${place.probe_asn}`, { ...place, probe_cc: this.probe_cc, past });
      }
    }
    return [...wanted.values()];
  }

  /** Adds the hours to the journal. `checkpoint` has the blocks of the wanted services at the start of the day. */
  async replay(tracks: readonly Track[], checkpoint: readonly Block[], n_services: number): Promise<void> {
    const { day, entries } = this.journal;
    const surroundings = new Surroundings(this.db, this.journal, () => failingAnew(tracks, checkpoint, day));
    const all = [...checkpoint, ...entries.flatMap(({ changed }) => changed)];
    const blocks = new Map(all.map((block) => [block.block_id, block]));
    for (const hour of this.hours) {
      const entry = await this.judge(hour, tracks, [...blocks.values()], { surroundings, n_services });
      for (const block of entry.changed) blocks.set(block.block_id, block);
      for (const id of entry.followed) this.followed.add(id);
      if (entry.called.length + entry.changed.length + entry.compared.length > 0) entries.push(entry);
    }
  }

  private async judge(
    hour: Hour,
    all: readonly Track[],
    blocks: readonly Block[],
    { surroundings, n_services }: { surroundings: Surroundings; n_services: number },
  ): Promise<Entry> {
    const { until, call, called, past } = hour;
    const { probe_cc, day, threshold } = this.journal;
    const whole = new Set([...this.followed, ...called]);
    const places = new Set(call.strays.map(({ service_id, probe_asn }) => `${service_id}/${probe_asn}`));
    const tracks = all.filter(({ service_id }) => whole.has(service_id));
    const others = all.filter(
      ({ service_id, probe_asn }) => !whole.has(service_id) && places.has(`${service_id}/${probe_asn}`),
    );
    const [series, strays] = [seriesOf(tracks, { day, until, past }), seriesOf(others, { day, until, past })];
    const services = new Set([...series, ...strays].map(({ service }) => service));
    const before = blocks
      .filter(({ service, is_withdrawn }) => services.has(service) && !is_withdrawn)
      .sort((a, b) => compare(a.block_id, b.block_id));
    const now = new CountryHour({
      ...{ probe_cc, until, series, strays, call, threshold, surroundings, n_services },
      blocks: before.map((block) => ({ ...block })),
    });
    await judgeHour(now);
    const changed = [...now.changed];
    // The screen knows only the blocks of the day's start, so it would miss the end of these.
    const news = new Set(changed.map(({ service }) => service));
    return {
      until,
      called: setOf(call.services),
      followed: setOf(tracks.filter(({ target }) => news.has(serviceOf(target))).map(({ service_id }) => service_id)),
      changed,
      open_change: openChangeOf(before, changed),
      changepoints: now.changepoints,
      compared: surroundings.takeCompared(),
    };
  }
}

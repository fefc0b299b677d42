import { DETECTION } from '../../rules/detection.js';
import { HOUR, type Seconds, startOfHour } from '../platform/time.js';
import { FallWatch } from './fall.js';
import { isIndependent } from './independence.js';
import { type Lane, RiseWatch } from './rise.js';
import { contrast, Stretch } from './statistics.js';
import { blockedOf, countObservers, onNetworksOf, shareOf, tallyOf, type Vote } from './vote.js';

const { rise: RISE, fall: FALL, standing: STANDING, explanations } = DETECTION;
/** The least share of all the votes of a series that a standing block has. */
const STANDING_OVERALL = 0.25;

/** A sum that crossed its threshold. */
export interface Alarm {
  /** The end of the hour in which it did. */
  readonly at: Seconds;
  readonly sum: number;
  readonly threshold: number;
}

/** A stretch of one series that is more blocked than what came before or after. */
export interface Episode {
  /** The index of its first vote. */
  readonly start: number;
  /** The baseline from which it rose; missing if it was there from the first. */
  readonly before?: readonly Vote[];
  readonly alarm: Alarm;
  /** Otherwise it is only suspected, and only its end is of use. */
  readonly isDeclared: boolean;
  end?: { readonly index: number; readonly alarm: Alarm };
}

export interface Scan {
  readonly votes: readonly Vote[];
  readonly episodes: readonly Episode[];
  readonly riseSum: number;
  readonly fallSum: number;
  /** The index from which the votes may be those of an end that is not yet declared. */
  readonly doubtFrom: number;
}

/** The first vote of a block that these votes show throughout, if they show one. */
export function standingFrom(votes: readonly Vote[]): Vote | undefined {
  const stretch = new Stretch(votes);
  const { isDns } = stretch;
  const groups = stretch.groups(isDns);
  const blocked = blockedOf(votes).filter(({ of }) => {
    const group = groups.get(isDns ? of.stratum : of.probe_asn);
    return group && shareOf(group) >= STANDING.share;
  });
  // Among many thin strata, some hold only a chance failure.
  if (blocked.length < STANDING.votes || blocked.length < STANDING_OVERALL * votes.length) return undefined;
  return countObservers(blocked) >= RISE.observers ? blocked[0] : undefined;
}

/** A fall that is not confirmed is looked at again every hour, so its votes are counted only as they come. */
class Slice {
  private from = 0;
  private stretch = new Stretch();

  over(votes: readonly Vote[], from: number, to: number): Stretch {
    if (from !== this.from || from + this.stretch.length > to) [this.from, this.stretch] = [from, new Stretch()];
    for (const vote of votes.slice(from + this.stretch.length, to)) this.stretch.add(vote);
    return this.stretch;
  }
}

class Scanner {
  private readonly episodes: Episode[] = [];
  private readonly rise = new RiseWatch();
  private readonly fall = new FallWatch();
  private readonly beforeFall = new Slice();
  private readonly sinceFall = new Slice();
  /** The votes before `level` that are in no episode. */
  private clear: Vote[] = [];
  /** Where the present level began: at the last declared onset or end. */
  private level = 0;
  /** Where the votes that the fall is measured against begin. It differs from `level` during a suspicion. */
  private fallLevel = 0;
  private open: Episode[] = [];
  private standingCheckAt: number = STANDING.votes;
  private blockedVotes = 0;
  /** Since when a sum has been over its threshold without being confirmed. */
  private unconfirmed?: { start: number; since: Seconds };

  constructor(private readonly votes: readonly Vote[]) {}

  run(): Scan {
    const { votes, rise, fall } = this;
    votes.forEach((vote, index) => {
      rise.add(index, vote);
      fall.add(index, vote);
      if (vote.blocked) this.blockedVotes++;
      // Only whole hours are judged, so the result does not depend on when a run happens.
      const until = startOfHour(vote.time) + HOUR;
      if ((votes[index + 1]?.time ?? Infinity) < until) return;
      if (fall.sum >= FALL.evidence) this.checkFall(index + 1, until);
      if (rise.best.sum >= RISE.suspicion) this.checkRise(rise.best, index + 1, until);
      if (this.blockedVotes >= this.standingCheckAt) this.checkStanding(index + 1, until);
    });
    const doubtFrom = fall.sum > 0 ? fall.start : votes.length;
    return { votes, episodes: this.episodes, riseSum: rise.best.sum, fallSum: fall.sum, doubtFrom };
  }

  private begin(episode: Episode): void {
    this.episodes.push(episode);
    this.open.push(episode);
  }

  private checkStanding(to: number, at: Seconds): void {
    const isTooLate = this.level > 0 || this.episodes.some(({ isDeclared }) => isDeclared);
    const mayStand = !isTooLate && this.blockedVotes >= STANDING_OVERALL * to;
    const first = mayStand ? standingFrom(this.votes.slice(0, to)) : undefined;
    this.standingCheckAt = first || isTooLate ? Infinity : Math.ceil(this.blockedVotes * 1.2);
    if (first) this.begin({ start: this.votes.indexOf(first), alarm: { at, sum: 0, threshold: 0 }, isDeclared: true });
  }

  /** The votes of a present level that ends here, and those of earlier clear ones unless this one is a block. */
  private baselineUpTo(index: number): Vote[] {
    return (this.block ? [] : this.clear).concat(this.votes.slice(this.level, index));
  }

  /** The first onset that is declared and has not ended. */
  private get block(): Episode | undefined {
    return this.open.find((episode) => episode.isDeclared && episode.before);
  }

  private isConfirmed({ start, gains }: Lane, to: number, until: Seconds): boolean {
    const before = this.baselineUpTo(start);
    const during = this.votes.slice(start, to);
    return (
      shareOf(tallyOf(onNetworksOf(during, during))) >= RISE.leastShare &&
      isIndependent({ before, during, gains, until }) &&
      contrast(new Stretch(during), new Stretch(before)) >= RISE.contrast
    );
  }

  private checkRise(lane: Lane, to: number, until: Seconds): void {
    const { sum } = lane;
    const threshold = RISE.evidence + Math.log(Math.max(1, to / RISE.thinVotes));
    if (sum < threshold && this.open.length > 0) return;
    const isDeclared = this.rise.lanes.some((each) => each.sum >= threshold && this.isConfirmed(each, to, until));
    if (sum >= threshold && this.unconfirmed?.start !== lane.start)
      this.unconfirmed = { start: lane.start, since: until };
    const start = isDeclared ? this.rise.onset : lane.start;
    const before = this.baselineUpTo(start);
    const during = this.votes.slice(start, to);
    if (isDeclared && !this.block) this.clear = before;

    if (isDeclared || this.open.length === 0) {
      this.begin({ start, before, alarm: { at: until, sum, threshold }, isDeclared });
      // After a second step up, an end is still a return to what was there before the first.
      this.fall.restart(during, this.block?.before ?? before);
      this.fallLevel = start;
    }
    if (isDeclared) {
      this.level = start;
      this.rise.restart(during);
    } else if (sum >= threshold && until - (this.unconfirmed?.since ?? until) > explanations.holdHours * HOUR) {
      // What one device keeps up for days becomes the baseline, or it would lend its onset to a later block.
      this.rise.restart(before.concat(during));
    }
  }

  private checkFall(to: number, at: Seconds): void {
    const { start, sum } = this.fall;
    const threshold = FALL.evidence + Math.log(1 + start - this.fallLevel);
    if (sum < threshold || at - (this.votes[start]?.time ?? at) <= (FALL.hours - 1) * HOUR) return;
    const during = this.beforeFall.over(this.votes, this.fallLevel, start);
    const witnesses = during.witnesses.size;
    const observers = new Set<number>();
    for (let index = start; index < to && observers.size < witnesses; index++) {
      const vote = this.votes[index];
      if (vote && during.networks.get(vote.of.probe_asn)?.blocked) observers.add(vote.observer);
    }
    if (observers.size < witnesses) return;
    const isClearCut = (): boolean => contrast(during, this.sinceFall.over(this.votes, start, to)) >= FALL.contrast;
    if (this.open.length === 0 && (witnesses < RISE.observers || !isClearCut())) {
      if (sum >= 2 * threshold) this.fall.dismiss();
      return;
    }

    const alarm = { at, sum, threshold };
    const after = this.votes.slice(start, to);
    if (this.open.length === 0) this.begin({ start: this.fallLevel, alarm, isDeclared: false });
    for (const episode of this.open) episode.end = { index: this.fall.recovery, alarm };
    // What was only suspected stays in the baseline: leaving out every bad patch would make noise look rare.
    if (this.open.some((episode) => episode.isDeclared) || shareOf(during.all) >= STANDING.share) {
      if (!this.block) this.clear = this.baselineUpTo(this.fallLevel);
      this.level = start;
      this.rise.restart(this.clear.concat(after));
    }
    this.open = [];
    this.fallLevel = start;
    this.fall.restart(after);
  }
}

/** Finds the episodes of one series. `votes` are in order of time, and each decision uses only those before it. */
export function scan(votes: readonly Vote[]): Scan {
  return new Scanner(votes).run();
}

/** The votes of an episode, without those that may belong to an end that is not yet declared. */
export function votesOf({ votes, doubtFrom }: Scan, { start, end, alarm }: Episode): Vote[] {
  if (end) return votes.slice(start, Math.max(start + 1, end.index));
  return votes.filter((vote, index) => index >= start && (index < doubtFrom || vote.time < alarm.at));
}

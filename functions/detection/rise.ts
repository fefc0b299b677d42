import { DETECTION } from '../../rules/detection.js';
import { sumOf } from './collections.js';
import { MEMORY, predictedRate } from './statistics.js';
import { count, type Tally, tallyAt, type Vote } from './vote.js';

const { total, partial, suspicion, votesPerObserver } = DETECTION.rise;

/** One CUSUM: the evidence that a further share of observers has been blocked since `start`. */
export class Lane {
  sum = 0;
  /** The index of the vote with which the sum last left zero. */
  start = 0;
  /** What each vote has added since then. */
  gains: number[] = [];
  private repeats = new Map<number, number>();
  private readonly loss: number;

  constructor(
    private readonly share: number,
    private readonly onlyIspResolvers = false,
  ) {
    this.loss = Math.log(1 - share);
  }

  /** `rate` is the chance of a blocked vote if nothing has changed; 1 makes it say nothing. */
  add(index: number, vote: Vote, rate: number): void {
    if (this.sum === 0 && !vote.blocked) return;
    if (this.sum === 0) this.start = index;
    const gain = this.gainOf(vote, rate);
    this.gains.push(gain);
    this.sum += gain;
    if (this.sum <= 0) this.reset();
  }

  reset(): void {
    this.sum = 0;
    this.gains = [];
    this.repeats = new Map();
  }

  private gainOf(vote: Vote, rate: number): number {
    if (this.onlyIspResolvers && !(vote.of.usesIspResolver && (vote.of.layer === 'dns' || !vote.blocked))) return 0;
    if (!vote.blocked) return this.loss;
    const repeats = this.repeats.get(vote.observer) ?? 0;
    this.repeats.set(vote.observer, repeats + 1);
    return repeats < votesPerObserver ? Math.log(1 + (this.share * (1 - rate)) / rate) : 0;
  }
}

function remember(tally: Tally, blocked: boolean): void {
  count(tally, blocked);
  if (tally.ok + tally.blocked < MEMORY) return;
  tally.ok >>= 1;
  tally.blocked = (tally.blocked + 1) >> 1;
}

/** Watches a series for more blocking than its own past predicts. */
export class RiseWatch {
  readonly lanes = [new Lane(total), new Lane(partial), new Lane(total, true)];
  /** DNS failures are learnt for each network and resolver, and the others for each network. */
  private readonly dns = new Map<number, Tally>();
  private readonly later = new Map<number, Tally>();

  add(index: number, vote: Vote): void {
    const rate = vote.blocked ? this.rateOf(vote) : 1;
    for (const lane of this.lanes) lane.add(index, vote, rate);
    this.learn(vote);
  }

  get best(): Lane {
    return this.lanes.reduce((best, lane) => (lane.sum > best.sum ? lane : best));
  }

  /**
   * Where the best sum's change began. A sum for partial blocking drags chance failures from days before into a total
   * block, so a later, sharp onset is preferred unless what lies before it is suspect by itself.
   */
  get onset(): number {
    const { start, gains } = this.best;
    const sharp = this.lanes.find((lane) => lane.sum >= suspicion && lane.start > start);
    if (!sharp) return start;
    return sumOf(gains.slice(0, sharp.start - start), (gain) => gain) < suspicion ? sharp.start : start;
  }

  /** Starts again, with these votes as all that it knows. */
  restart(baseline: readonly Vote[]): void {
    this.dns.clear();
    this.later.clear();
    for (const vote of baseline) this.learn(vote);
    for (const lane of this.lanes) lane.reset();
  }

  private rateOf({ of }: Vote): number {
    const past = of.layer === 'dns' ? this.dns.get(of.stratum) : this.later.get(of.probe_asn);
    // Where the site has never been seen to work, a failure shows a block but not a change.
    return past?.ok ? predictedRate(past.ok, past.blocked) : 1;
  }

  private learn({ of, blocked }: Vote): void {
    if (!blocked || of.layer === 'dns') remember(tallyAt(this.dns, of.stratum), blocked);
    if (of.layer !== 'dns') remember(tallyAt(this.later, of.probe_asn), blocked);
  }
}

import { USUAL_NOISE } from './statistics.js';
import { count, shareOf, type Tally, tallyAt, type Vote } from './vote.js';

/** A stratum says nothing of an end unless it is blocked by this much more than it would be afterwards. */
const LEAST_DROP = 0.12;
const HIGHEST_RATE = 0.95;
/** The evidence of two good votes after a total block. */
const FALSE_DAWN = 6;

/** A CUSUM for the end of blocking. It needs no onset, so it also ends a block that is older than the window. */
export class FallWatch {
  sum = 0;
  /** The index of the vote with which the sum last left zero. */
  start = 0;
  /** The index of the first vote of the end. A good vote or two before a blocked one was not yet that. */
  recovery = 0;
  private readonly strata = new Map<number, Tally>();
  /** Without DNS failures, which say nothing of another resolver. */
  private readonly networks = new Map<number, Tally>();
  private readonly clearRates = new Map<number, number>();
  /** The votes since `start`. They are learnt from only once they have turned out not to be an end. */
  private pending: Vote[] = [];

  add(index: number, vote: Vote): void {
    if (this.sum === 0) this.start = this.recovery = index;
    const gain = this.gainOf(vote);
    if (gain < 0 && this.sum < FALSE_DAWN) this.recovery = index + 1;
    this.sum += gain;
    if (this.sum > 0) {
      this.pending.push(vote);
      return;
    }
    this.dismiss();
    this.learn(vote);
  }

  /** Takes the votes since `start` to be more of the same. */
  dismiss(): void {
    this.sum = 0;
    if (this.pending.length === 0) return;
    for (const vote of this.pending) this.learn(vote);
    this.pending = [];
  }

  /** Starts again on the votes of the present level. An end would be a return to `before`. */
  restart(level: readonly Vote[], before: readonly Vote[] = []): void {
    this.strata.clear();
    this.networks.clear();
    this.clearRates.clear();
    for (const vote of before) this.learn(vote);
    for (const [stratum, { ok, blocked }] of this.strata) {
      this.clearRates.set(stratum, Math.max(USUAL_NOISE, blocked / (ok + blocked + 1)));
    }
    this.strata.clear();
    this.networks.clear();
    this.pending = [...level];
    this.dismiss();
  }

  private gainOf({ of, blocked }: Vote): number {
    const level = this.strata.get(of.stratum) ?? this.networks.get(of.probe_asn);
    if (!level || shareOf(level) <= LEAST_DROP) return 0;
    const clear = this.clearRates.get(of.stratum) ?? USUAL_NOISE;
    const rate = Math.min(HIGHEST_RATE, level.blocked / (level.ok + level.blocked + 0.5));
    if (rate < clear + LEAST_DROP) return 0;
    return Math.log(blocked ? clear / rate : (1 - clear) / (1 - rate));
  }

  private learn({ of, blocked }: Vote): void {
    count(tallyAt(this.strata, of.stratum), blocked);
    if (of.layer !== 'dns') count(tallyAt(this.networks, of.probe_asn), blocked);
  }
}

import type { Seconds } from '../platform/time.js';

/** What a set of measurements has in common. Votes share these objects, so that millions of them stay small. */
export interface Circumstances {
  readonly probe_asn: number;
  readonly usesIspResolver: boolean;
  /** Names the network and the resolver. A baseline is learnt for each, so a change in their mix is no change. */
  readonly stratum: number;
  readonly observer_kind: 'probe' | 'session' | 'measurement';
  readonly software_version: string;
  /** All that tells one device from another when it sends no id. */
  readonly device: string;
  /** The rules that judged it. */
  readonly rules: string;
  readonly fingerprints_snapshot: string;
  /** The lowest layer that is blocked; empty if none is. */
  readonly layer: string;
  readonly mechanism: string;
  /** The server itself refused. Such a vote counts as blocked, but only in the series of refusals. */
  readonly isRefusal: boolean;
}

/** What one observer saw of one target in one hour. */
export interface Vote {
  /** Of the first measurement that agrees with the vote. */
  readonly time: Seconds;
  readonly target: string;
  readonly observer: number;
  readonly blocked: boolean;
  readonly of: Circumstances;
}

export interface Tally {
  ok: number;
  blocked: number;
}

export function tallyOf(votes: readonly Vote[]): Tally {
  let blocked = 0;
  for (const vote of votes) if (vote.blocked) blocked++;
  return { ok: votes.length - blocked, blocked };
}

export function count(tally: Tally, blocked: boolean): void {
  if (blocked) tally.blocked++;
  else tally.ok++;
}

export function shareOf({ ok, blocked }: Tally): number {
  return blocked === 0 ? 0 : blocked / (ok + blocked);
}

export function blockedOf(votes: readonly Vote[]): Vote[] {
  return votes.filter((vote) => vote.blocked);
}

export function countObservers(votes: readonly Vote[]): number {
  return new Set(votes.map((vote) => vote.observer)).size;
}

/** The votes on the networks on which any of `others` is blocked. */
export function onNetworksOf(others: readonly Vote[], votes: readonly Vote[]): Vote[] {
  const asns = new Set(blockedOf(others).map((vote) => vote.of.probe_asn));
  return votes.filter((vote) => asns.has(vote.of.probe_asn));
}

/** The entry of a key, which is made if there is none. */
export function tallyAt<Key>(tallies: Map<Key, Tally>, key: Key): Tally {
  let tally = tallies.get(key);
  if (!tally) tallies.set(key, (tally = { ok: 0, blocked: 0 }));
  return tally;
}

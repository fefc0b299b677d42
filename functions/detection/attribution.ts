import { groupBy, setOf } from './collections.js';
import { evidenceFor, USUAL_NOISE } from './statistics.js';
import { blockedOf, shareOf, tallyOf, type Vote } from './vote.js';

const MEMBER_EVIDENCE = 4;
/** A layer or mechanism is named if it has this share of one network's blocked votes. */
const NOTABLE_SHARE = 0.25;

const placeOf = ({ of, target }: Vote): string => `${of.probe_asn}/${target}`;

/** The votes of the networks and targets that a pooled episode is really about. */
export function membersOf(during: readonly Vote[], before: readonly Vote[]): Vote[] {
  const pasts = groupBy(before, placeOf);
  const isWidespread = shareOf(tallyOf(during)) >= 0.7;
  const members = new Set<string>();
  for (const [place, votes] of groupBy(during, placeOf)) {
    // A network may have joined late, so it is judged from its own first blocked vote.
    const first = votes.findIndex((vote) => vote.blocked);
    if (first < 0) continue;
    const tally = tallyOf(votes.slice(first));
    const past = tallyOf(pasts.get(place) ?? []);
    const usual = Math.max(USUAL_NOISE, past.blocked / (past.ok + past.blocked + 1));
    const share = Math.min(0.95, shareOf(tally));
    if (share < usual + 0.12) continue;
    const needed = MEMBER_EVIDENCE + Math.log(1 + first);
    if (evidenceFor(tally, share, usual) >= needed || (isWidespread && first === 0 && tally.ok === 0 && usual < 0.3)) {
      members.add(place);
    }
  }
  return members.size === 0 ? [...during] : during.filter((vote) => members.has(placeOf(vote)));
}

/** The values that are common among the blocked votes of any one network. A stray timeout names no layer. */
export function notable(votes: readonly Vote[], valueOf: (vote: Vote) => string): string[] {
  const blocked = blockedOf(votes);
  const all = groupBy(blocked, valueOf);
  const networks = all.size > 1 ? groupBy(blocked, (vote) => vote.of.probe_asn).values() : [];
  const values = [...networks].flatMap((own) =>
    [...groupBy(own, valueOf)]
      .filter(([value, same]) => same.length >= NOTABLE_SHARE * own.length && (all.get(value)?.length ?? 0) > 1)
      .map(([value]) => value),
  );
  return setOf(values.length > 0 ? values : all.keys()).filter((value) => value !== '');
}

// Every number of tiers 3 to 5. They are part of each day's digest, so a change has all days detected again.
// Evidence is the natural logarithm of a likelihood ratio: one failure of a site that has always worked gives 3 to 5.5.

/** The evidence that each hypothesis must pay before it counts. `oonipipe detect --overrides` can replace these. */
export const THRESHOLDS = {
  block_cost: 9.5,
  /** A busy country has more chances to be wrong, so a block costs at least this plus the logarithm of its monthly votes. */
  cost_over_votes: 1,
  /** The evidence of an end, beyond the logarithm of the votes during the block, each of which was a chance to be wrong. */
  end_cost: 4.5,
  /** The cost of assuming that one source is broken or lying, and so the most that one can prove. */
  source_cost: 4.6,
  /** A bad spell costs this times the odds of its share, over the root of the usual rate. */
  weather_cost: 2.3,
  /** The cost of a network that loses connections at random. */
  loss_cost: 6,
  /** The most that one other country counts for. An outage costs this much more than a block, so it takes two. */
  abroad_cost: 5,
  shutdown_cost: 16,
};

export type Thresholds = Readonly<typeof THRESHOLDS>;

export const DETECTION = {
  /** Raise it when a change of the code changes what is detected. */
  version: 10,

  votes: {
    /** The same for how votes are built, which takes longer to do again. */
    version: 6,
    /** A step is slow if it takes this long, and `slowFactor` times what the session's quicker sites took. */
    slowHandshakeMs: 2000,
    slowFetchMs: 8000,
    slowFactor: 5,
  },

  baseline: {
    /** Counts are halved at this many votes, and forgotten after as many days without one. */
    memory: 400,
    /** A series borrows the rate of its site or its network, with the weight of so many votes. */
    priorVotes: 10,
    /** No symptom is taken to be rarer than this. */
    leastRate: 0.004,
    /** The rate of failures where nothing is known yet. */
    unknownRate: 0.03,
    /** How far back an onset is looked for. Older votes become baseline, as do all but the latest `runVotes`. */
    runDays: 14,
    runVotes: 200,
  },

  block: {
    /** The shares of the votes that a block may take: all but a few, nearly all, most, or a part. */
    shares: [0.96, 0.8, 0.6, 0.35],
    /** The shares of a scope's networks, or of a list's sites, that may take part. */
    priors: [0.04, 0.2, 0.6, 0.95],
    /** The cost of a further network, a further site or a return, within an event that is already declared. */
    relatedCost: 7,
    /** A standing block claims no onset, and costs this much less. So does a further site with the method of an event. */
    discount: 3,
    /** What a site on a network needs to be named in a block that is declared: the logarithm of the odds that it takes part. */
    memberOdds: 4,
    /** A declared block is weighed again for this long, and is the baseline of its scope afterwards. */
    reviewHours: 24,
  },

  /** The addresses at which a site has lately been reached. A dead end there is a move, and no forgery. */
  homes: {
    /** Stale answers last for a day or two. One that outlasts its address's good votes is a block after all. */
    halfLifeDays: 3,
    leastVotes: 2,
    /** Of all the site's good votes in the country. */
    leastShare: 0.1,
    most: 6,
  },

  sources: {
    /** Votes that follow each other within this time, and far quicker than usual, are a burst from one source. */
    burstMinutes: 5,
    /** A probe on a timer never comes back this soon, so sessions without an id that do are another's. */
    timerMinutes: 25,
    /** The word of a network's established sources holds against newcomers for this long. */
    contradictHours: 3,
  },

  rivals: {
    /** A rival that explains just the same failures costs this much more than a block, so that ties go to the block. */
    margin: 2,
    /** The shares of the votes that a bad spell may take. */
    weatherShares: [0.15, 0.35, 0.55],
    /** For so long a spell may take any share short of all. */
    weatherHours: 18,
    /** The services that it takes to tell that a network loses connections at random. */
    lossServices: 5,
    /** Other countries are held against what they saw in so many days before the onset. */
    abroadDays: 3,
  },

  shutdown: {
    /** The share of sessions that is taken to go on. */
    remaining: 0.08,
    /** Below this share of the usual volume in the rest of the world, the fault is the collector's. */
    collectorHealthy: 0.5,
    leastBaselineHours: 48,
    /** People come and go for longer than an hour, so their variation is measured over this many. */
    dispersionHours: 6,
    /** An office may rest every weekend, so a network is due at most this many times what it sent a week before. */
    weeklyFactor: 3,
  },

  events: {
    /** Onsets on different sites that lie this close together are one decision. */
    togetherHours: 12,
    /** For how long a block may spread to a further network, or come back, and still be the same event. */
    stageDays: 7,
    /** The days before a block that its figures are compared with. */
    beforeDays: 30,
    /** So many networks make a block national, so many services a provider's, and so many sources a shutdown. */
    several: 3,
    witnesses: 5,
    /** A block is clear-cut if its share of failures rose by this much. With `sureObservers`, confidence is then high. */
    clearCutShare: 0.7,
    sureObservers: 10,
  },
} as const;

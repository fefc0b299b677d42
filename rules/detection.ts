/**
 * Every number of tiers 3 to 5. They are part of each day's digest, so a change makes all days stale.
 * Evidence is the natural logarithm of a likelihood ratio: a blocked vote on a site that has always worked gives 3 to 5.
 */
export const DETECTION = {
  /** Raise it when a change of the code changes what is detected. */
  version: 6,
  /** The same for how votes are cast, which takes far longer to do again. */
  castVersion: 4,
  /** The days, ending with the one that is detected, from which baselines are learnt. */
  windowDays: 30,

  /** Wherever most of something decides, that is more than this share. */
  majority: 0.5,

  votes: {
    /** A step is slow if it takes this long, and `slowFactor` times what the session's quicker sites took. */
    slowHandshakeMs: 2000,
    slowFetchMs: 8000,
    slowFactor: 5,
    /** With fewer targets than this, none of them working says nothing of the connection. */
    cutOffTargets: 5,
    /** What is uploaded later may have been measured offline, and shows nothing of a shutdown. */
    promptSeconds: 3600,
  },

  /** A cheap sum in SQL picks the services whose votes are read. It must pass all that the real sums would declare. */
  screen: {
    days: 7,
    /** A vote that contradicts the checkpoint adds this, and any other takes one away. */
    surprise: 4,
    /** Three failures in a row, four among eight, or five among thirteen. */
    onset: 12,
    /** A busy country needs this much for each unit of its threshold, since no failure gives more evidence than 5.4. */
    onsetPerEvidence: 0.8,
    /** Two good votes in a row. */
    end: 8,
    /** Among retests, each that works takes this away. */
    lapse: 2,
    /** They are looked at only in an hour in which at least one of so many failures repeats another. */
    failuresPerRepeat: 10,
    /** Closer than this, two votes are those of one session on two of a service's names, and no retest. */
    apartSeconds: 60,
    /** The sites that must fail on one address before it is watched as a set, and the most that it may have. */
    addressSites: 3,
    mostAddressSites: 200,
    /** Bound the memory of a country's day: the earlier votes read in all, and the range for each series. */
    mostVotes: 600_000,
    pastVotes: { least: 20, most: 300 },
    /** For the share of `mostVotes` that each series may have, a service is taken to have this many. */
    seriesPerService: 10,
  },

  baseline: {
    /** The rates at which a series may show one symptom by chance, each with how likely it is before any vote is seen. */
    levels: [
      { rate: 0.004, prior: 0.3 },
      { rate: 0.012, prior: 0.27 },
      { rate: 0.03, prior: 0.2 },
      { rate: 0.06, prior: 0.08 },
      { rate: 0.11, prior: 0.03 },
      { rate: 0.2, prior: 0.015 },
      { rate: 0.33, prior: 0.012 },
      { rate: 0.5, prior: 0.01 },
      { rate: 0.72, prior: 0.013 },
      { rate: 0.97, prior: 0.07 },
    ],
    /** Tallies are halved at this size, so that a baseline follows a slow drift. */
    memory: 512,
    /** How often a site that nobody blocks is taken to fail, where nothing better is known. */
    usualNoise: 0.04,
    /** The sessions that are usual in an hour of the day are the mean over so many hours on either side too. */
    smoothingHours: 1,
  },

  rise: {
    /** The further shares of observers that a block may affect, each with the evidence that it costs to assume it. */
    shares: [
      { share: 0.95, cost: 0 },
      { share: 0.35, cost: 1 },
    ],
    /** Where networks are pooled, the chance that each takes part. */
    networkShare: 0.6,
    /**
     * A country with more votes has more chances to be wrong, so it needs this much beyond the logarithm of its votes in
     * a month, and never less than `leastEvidence`.
     */
    evidenceOverVotes: 3,
    leastEvidence: 9.5,
    /** Retests and the votes on a recent event are few among all votes, and need this much less. */
    setDiscount: 2.5,
    /** Retests of fewer services are no set, and are left to the series of each. */
    setServices: 2,
    /** A failure is retested by the next vote of another observer within this time. */
    retestHours: 48,
    /** A censor keeps to one method on a network, so a change of symptom costs this. */
    otherSymptomCost: 1.5,
    /** How many hours of one observer count towards one change, and how many of its failures in each. */
    hoursPerObserver: 3,
    failuresPerHour: 4,
    /** How far back an onset is looked for. */
    mostVotes: 600,
    mostDays: 14,
    /** A new method on a partial block must also show, by this much, that fewer observers get through. */
    lossOfAccess: 7,
    /** In that comparison, so many votes of each kind keep a share off zero and one. */
    priorVotes: 0.5,
    /** A slow site must take this many times as long as it did. */
    slowdown: 3,
  },

  independence: {
    observers: 3,
    /** Fewer show that a block which has just ended is back. That pages nobody anew. */
    observersOfReturn: 2,
    /** What must be left without the one source that gave most. */
    evidence: 5,
    /** Or else, the evidence that good votes went missing and were not merely joined by bad ones. */
    displacement: 5,
    /** Above this share of failures, each hour of imported rows counts as another source. */
    unanimous: 0.9,
    /** Sessions of one kind of device are one probe on a timer if none come closer than this, against that much evidence. */
    timerMinutes: 25,
    timerEvidence: 7,
  },

  /** The evidence that a series needs of its own to be named, by what ties it to a change that is declared. */
  members: {
    /** Its site and its network are both in it already, or its address is, or it was in it before. */
    known: 2.5,
    /** Only its site is: when the change is declared, and later. */
    sameSite: { declared: 3, later: 6 },
    /** Only its network is. It also needs the logarithm of the country's sites for each that is in the change. */
    otherSite: { declared: 5, later: 6.5 },
    /** And this many observers. */
    otherSiteObservers: 2,
    /** More for a symptom that the others on its network do not show. */
    otherSymptom: 3,
    /** More, times the logarithm of the votes on which it still worked after the others failed. */
    lateness: 1.5,
    /** More, times the logarithm of the odds that the change's other sites work there, from so many votes before it failed. */
    spared: { weight: 2, votesBefore: 4 },
    /** For how long after an onset series can join on these terms. */
    joinHours: 72,
    /** A series that began to fail this long before the others is no part of their change. */
    earlyHours: 24,
    /** A block with no more failures than this, which ends while the others go on, was chance. */
    chanceFailures: 2,
    /** So many show the present symptom: enough for it to outnumber those by chance. */
    latestFailures: 5,
  },

  dates: {
    /** As in `rise`. The first is so complete that one good vote outweighs a chance failure before it. */
    shares: [
      { share: 0.99, cost: 0 },
      { share: 0.6, cost: 3 },
      { share: 0.3, cost: 3 },
    ],
    /** An earlier onset must explain the votes better by this much. */
    margin: 1,
    /** A change lies between two votes. It is put this far into a gap that is long. */
    gapHours: 1,
    longGapHours: 2,
    /** The evidence, beyond the logarithm of their number, that a series needs to keep an onset before the others'. */
    ownOnset: 6,
    /** A block is in DNS, and so spares other resolvers, if this share of its failures are. */
    dnsShare: 0.67,
    /** A layer is named if it has this share of a block's failures. */
    layerShare: 0.25,
    /** How many votes show that a resolver is reached, or that a page is spared. */
    reachVotes: 2,
  },

  fall: {
    /** Beyond the logarithm of the votes during the block, each of which was a chance to be wrong. */
    evidence: 4.5,
    observers: 2,
    /** The shares of observers that a block may affect, each with how likely it is before any vote is seen. */
    shares: [
      { share: 0.96, prior: 0.75 },
      { share: 0.75, prior: 0.08 },
      { share: 0.5, prior: 0.07 },
      { share: 0.3, prior: 0.07 },
      { share: 0.15, prior: 0.03 },
    ],
    /** When a block is back, each of its pauses must have this much evidence. Otherwise it is one partial block. */
    pauseEvidence: 7,
    /** A failure with another symptom is no access, but neither is it this block. */
    otherSymptomCost: 0.5,
    /** This much, one good vote's, is enough once the blocks beside it have ended. */
    evidenceIfLifted: 1.5,
  },

  standing: {
    share: 0.6,
    votes: 4,
    /** Where the site is known to be blocked on another network. */
    votesIfKnown: 2,
    /** With more good votes than this before its first failure, a series had a past, and needs an onset. */
    goodVotesBefore: 3,
    hours: 3,
    /** What one kind of device alone reports must last this long. */
    oneSourceHours: 24,
    /** Its end pages, so it needs this many failures, or is withdrawn, and more evidence: thousands stand, and many leak. */
    end: { votes: 8, moreEvidence: 3 },
  },

  explanations: {
    /** For how long what was explained otherwise is looked at again, and how long a declared block is. */
    holdHours: 168,
    reviewHours: 24,
    /** Each look is a chance to be wrong, so they thin out: one for each such factor in the hours gone. */
    lookSpacing: 1.25,
    /** So many of a block's latest votes tell when its last look could have been. */
    lookVotes: 8,
    /** The latest hours of a block that an explanation must account for. */
    caseHours: 48,
    /** Others fail alike if they do at this block's share, held within these bounds. */
    alikeShare: { least: 0.15, most: 0.75 },
    rules: { workedUnderNewRules: -4 },
    release: {
      /** The evidence, from the other releases on the same networks, that they fail too or that they work. */
      othersFail: { surely: 9, probably: 4 },
      othersWork: { surely: -6, probably: -3 },
      /** The share that fails of the suspected release, and the same if it works in other countries. */
      share: 0.6,
      shareIfFineAbroad: 0.9,
      /** The evidence that it fails abroad, and that other releases work there. */
      failsAbroad: { surely: 6, probably: 2 },
      othersWorkAbroad: { surely: -4, probably: 0 },
      /** A new release is trusted once it has loaded the site this often, anywhere. */
      trustedAfter: 3,
    },
    abroad: {
      /** With this share of known blockpages it is no outage: none shows a censor's page, and several may ban a site at once. */
      blockpageShare: 0.25,
      /** Those that measure a site most speak for the rest, which bounds what is read of a popular one. */
      mostCountries: 20,
      /** The days before a case that tell which countries were failing already, and at what share. */
      days: 3,
      failingShare: 0.5,
      /** Of those days, only the latest so many hours in which each measured count. */
      latestHours: 4,
      /** The hours just before may be part of the same outage, which a thin series sees late. */
      marginHours: 12,
      /** No country counts for more than this either way. */
      mostPerCountry: 3,
      surely: { countries: 2, evidence: 5 },
      /** Neighbours may block a site on the same day. It is down only if this many fail for each that reaches it. */
      failingPerWorking: 5,
      /** Where a site is measured abroad this often, that word is worth waiting for as long. */
      waitHours: 4,
      /** The evidence that ends the wait. */
      worksEvidence: -1,
    },
    network: {
      /** The sessions that are looked at: the latest that failed, and some more of each hour. */
      failingSessions: 40,
      sessionsPerHour: 3,
      /** A session's own losses are weighed against the network's as if those were this many votes. */
      priorVotes: 4,
      /** Below this share of good votes nothing works. */
      nothingWorks: 0.005,
      /** A site is singled out if it lacks no more evidence than this once the losses beside it are allowed for. */
      allowance: 2,
      /** Or a set is, by the evidence that the same sites fail again and the same work again. */
      repeatEvidence: 7,
      /** How often a failure is taken to repeat in a set, and what share of the loss is taken to be left outside it. */
      repeatShare: 0.8,
      lossLeft: 0.25,
    },
    resolver: { goodVotes: 2 },
  },

  shutdown: {
    /** The share of sessions that is taken to go on. */
    remaining: 0.08,
    evidence: 16,
    /** What the sources other than the busiest must show by themselves. */
    evidenceWithoutBusiest: 5,
    endEvidence: 10,
    /** One hour gives at most this share of the evidence, so that one lost object starts nothing. */
    mostPerHour: 0.55,
    /** Below this share of the usual volume in the rest of the world, the fault is the collector's. */
    collectorHealthy: 0.5,
    /** Its outage is kept out of the baseline if it is this many standard deviations. */
    collectorOutage: 3,
    /** Sessions are back once they reach this share of the usual. */
    recovered: 0.7,
    baselineDays: 14,
    leastBaselineHours: 48,
    leastSessionsPerHour: 0.75,
    /** The usual for an hour is held to this factor of the median day plus this many, so that a campaign is not usual. */
    campaign: { factor: 1.25, sessions: 0.2 },
    /** People come and go for longer than an hour, so their variation is measured over this many. */
    dispersionHours: 6,
    /** A short history is taken to hold this many more such spans, which vary so many times as much as chance. */
    dispersionPrior: { spans: 2, times: 2 },
    /** A network is not looked at below this share of `leastSessionsPerHour`. The loaded hours may be the quiet ones. */
    quietShare: 0.5,
    /** With this share of the evidence, a silence is building up, and its days are kept out of the baseline. */
    buildingShare: 0.5,
    /** An office may rest every weekend: a network is due at most this factor of the hours around the same time last week. */
    weekly: { factor: 3, hours: 3 },
    /** The days over which a silence may build up. */
    days: 4,
  },

  events: {
    /** Onsets on different sites belong together within the first span, or the second if they share a network. */
    togetherHours: 6,
    sameNetworkHours: 24,
    /** For how long a block may spread to a further network, or come back, and still be the same event. */
    stageDays: 7,
    /** A new method on a block this old is an event of its own. */
    escalationHours: 48,
    /** An event is over once most blocks have ended, with this share of its failures, and no other has been seen since. */
    liftedShare: 0.67,
    nationalNetworks: 3,
    witnesses: 5,
    /** The observers for high and for medium confidence. A block is clear-cut if its share rose by `clearCutShare`. */
    confidence: {
      blockpage: { high: 5, medium: 0 },
      clearCut: { high: 10, medium: 5 },
      partial: { high: 30, medium: 10 },
      shutdown: { high: 100, medium: 30 },
    },
    clearCutShare: 0.7,
  },
} as const;

export function isMost(part: number, whole: number): boolean {
  return part > whole * DETECTION.majority;
}

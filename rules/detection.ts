/**
 * The parameters of tiers 4 and 5. They are part of every day's digest, so a change makes all days stale.
 * Evidence is a natural logarithm of a likelihood ratio. docs/detection.md explains each.
 */
export const DETECTION = {
  /** Raise it when a change of the code changes what is detected. */
  version: 2,
  windowDays: 30,
  /** For how long after its start or end was declared an episode is reported again, with what is learnt meanwhile. */
  reportDays: 7,
  /** A family of series is scanned if this many measurements are blocked among this many in a row. */
  bursts: [
    { blocked: 4, among: 6 },
    { blocked: 5, among: 12 },
    { blocked: 8, among: 32 },
  ],
  rise: {
    /** The further shares of observers that a block may affect. Each has a sum of its own. */
    total: 0.92,
    partial: 0.35,
    /** For a series of up to `thinVotes`. A busier one has more chances to be wrong, and needs more. */
    evidence: 12,
    thinVotes: 100,
    /** Enough to watch for an end, in case another day's window declared it. */
    suspicion: 8,
    observers: 3,
    /** How many of one observer's votes count towards one change. */
    votesPerObserver: 3,
    /** What must be left without the one device that gave most. */
    independentEvidence: 6,
    /** Or else, for the good measurements being missing and not merely joined by bad ones. */
    displacementEvidence: 5,
    /** Sessions of one kind of device are one probe on a timer if none come closer than this, against that much evidence. */
    timerMinutes: 25,
    timerEvidence: 7,
    /** In standard deviations, between before and after, within each network and resolver. */
    contrast: 4,
    leastShare: 0.15,
  },
  fall: { evidence: 5.5, contrast: 3, hours: 2 },
  standing: { share: 0.6, votes: 4, votesToEnd: 8, hoursToEnd: 3 },
  explanations: {
    /** For how long an episode that looks explained is examined again. */
    holdHours: 72,
    /** For how long a declared block can still turn out to be something else. */
    reviewHours: 24,
    /** What must be left once the failures of other sites on the same networks are allowed for. */
    selectiveEvidence: 7,
    panelSize: 40,
  },
  shutdown: {
    /** The share of sessions that is taken to go on. */
    remaining: 0.08,
    evidence: 16,
    endEvidence: 10,
    baselineDays: 14,
    leastBaselineHours: 48,
    leastSessionsPerHour: 0.75,
    promptSeconds: 3600,
  },
  events: {
    /** Onsets on different sites belong together within the first span, or the second if they share a network. */
    togetherHours: 6,
    sameNetworkHours: 24,
    /** A block of one site may reach a further network this long after the last. */
    stageDays: 7,
    relapseHours: 12,
  },
} as const;

// Written by `npm run generate` from the scoring SQL. When this changes, every scored hour becomes stale.

/** The id of the shipped rule set: a hash of its conditions, then one of its weights and order. */
export const RULE_SET_ID = '5aca3126-0d648acb';

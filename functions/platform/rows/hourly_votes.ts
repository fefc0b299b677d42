// Written by `npm run generate` from sql/migrations.

export interface HourlyVotesRow {}

export interface HourlySessionsRow {}

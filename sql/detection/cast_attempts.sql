-- The latest attempt on each of some hours.
SELECT toUInt32(hour) AS start, row_version FROM ledger_votes FINAL WHERE /*{in_hours}*/

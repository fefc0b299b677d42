-- The hours whose votes were cast since the blocks were last counted.
SELECT toUInt32(hour) AS start, toString(row_version) AS digest
FROM ledger_votes AS v FINAL
WHERE (hour, toString(row_version)) NOT IN (SELECT unit, s.digest FROM ledger_steps AS s FINAL WHERE step = 'count')

-- For each week of votes, what changes whenever one of its hours begins or ends being cast.
SELECT toUInt32(toDateTime(toMonday(hour), 'UTC')) AS week, hex(sum(cityHash64(hour, row_version))) AS stamp
FROM ledger_votes FINAL
GROUP BY week

-- For each week in which one of some countries has votes: what changes whenever any of them are cast again.
SELECT toUInt32(toDateTime(toMonday(hour), 'UTC')) AS week, probe_cc, hex(sum(cityHash64(hour, probe_cc, version))) AS stamp
FROM ledger_votes FINAL
ARRAY JOIN countries AS probe_cc, versions AS version
WHERE probe_cc IN {countries:Array(String)}
GROUP BY week, probe_cc
ORDER BY week

-- The countries whose votes in some hours are not of the rows that were surveyed, or are not those that the ledger has.
-- One vote that the ledger does not know is enough, since an attempt that failed may have left it. So is a failure.
SELECT DISTINCT probe_cc
FROM (
    SELECT hour, code AS probe_cc, toInt64(digest) AS rows_apart, toInt64(0) AS votes_apart
    FROM (SELECT unit AS hour, by_country FROM ledger_steps FINAL WHERE step = 'survey')
    ARRAY JOIN mapKeys(by_country) AS code, mapValues(by_country) AS digest
    WHERE /*{in_hours}*/
    UNION ALL
    SELECT hour, toString(code), 0, toInt64(size) FROM ledger_votes FINAL ARRAY JOIN countries AS code, counts AS size WHERE /*{in_hours}*/
    UNION ALL
    SELECT hour, toString(probe_cc), -toInt64(sumIf(cast_from, NOT is_page) % 4294967296), if(min(
/*{is_current}*/
    ), -toInt64(count()), 1)
    FROM votes FINAL PREWHERE /*{in_hours}*/ GROUP BY hour, probe_cc
)
GROUP BY hour, probe_cc
HAVING sum(rows_apart) != 0 OR sum(votes_apart) != 0
UNION DISTINCT
SELECT arrayJoin(mapKeys(failures)) FROM ledger_votes FINAL WHERE /*{in_hours}*/

-- For each hour whose votes were built: the votes and sources that are gone.
SELECT toUInt32(hour) AS start, sum(vote_count) AS votes, sum(source_count) AS source_hours, max(written) AS version
FROM (
    SELECT hour, toInt64(n_votes) AS vote_count, toInt64(n_sources) AS source_count, row_version AS written
    FROM ledger_votes FINAL WHERE digest != '' AND /*{in_hours}*/
    UNION ALL
    SELECT hour, -toInt64(count()), 0, 0 FROM votes FINAL WHERE /*{in_hours}*/ GROUP BY hour
    UNION ALL
    SELECT hour, 0, -toInt64(count()), 0 FROM source_hours FINAL WHERE /*{in_hours}*/ GROUP BY hour
)
GROUP BY hour
HAVING votes > 0 OR source_hours > 0
ORDER BY hour

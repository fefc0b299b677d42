-- For each country and day that was detected: the rows of tier 4 that are gone. Shutdowns are under the empty code.
SELECT unit AS probe_cc, toUInt32(day) AS start, sum(block_count) AS event_detector_blocks, max(written) AS version
FROM (
    SELECT toString(probe_cc) AS unit, day, toInt64(n_blocks) AS block_count, row_version AS written
    FROM ledger_days FINAL WHERE step = 'detect' AND status = 'done' AND n_blocks > 0
    UNION ALL
    SELECT if(is_shutdown, '', toString(probe_cc)) AS unit, day, -toInt64(count()), 0
    FROM event_detector_blocks FINAL GROUP BY unit, day
)
GROUP BY unit, day
HAVING event_detector_blocks > 0
ORDER BY day, unit

-- For each country and day that was detected: the rows of tier 4 that are gone.
SELECT
    unit AS probe_cc, toUInt32(day) AS start, max(written) AS version,
    sum(block_count) AS event_detector_blocks,
    -- Two pages of one site can share a row here. A day's rows are one insert, so they are lost together.
    if(min(change_count) < 0, 0, max(change_count)) AS event_detector_changepoints
FROM (
    SELECT toString(probe_cc) AS unit, day, toInt64(n_blocks) AS block_count, toInt64(n_changepoints) AS change_count, row_version AS written
    FROM ledger_days FINAL WHERE step = 'detect' AND status = 'done' AND n_blocks + n_changepoints > 0
    UNION ALL
    SELECT toString(probe_cc) AS unit, day, -toInt64(count()), 0, 0
    FROM event_detector_blocks FINAL GROUP BY unit, day
    UNION ALL
    SELECT toString(probe_cc) AS unit, day, 0, -toInt64(count()), 0
    FROM event_detector_changepoints FINAL GROUP BY unit, day
)
GROUP BY unit, day
HAVING event_detector_blocks > 0 OR event_detector_changepoints > 0
ORDER BY day, unit

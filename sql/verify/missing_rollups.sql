-- For each country and day: what the roll-up should have made of the blocks that last changed on it, and is not there.
-- A country with a day that awaits the roll-up is left out.
WITH rolled_up AS (
    SELECT unit, max(version) AS rollup_version
    FROM (
        SELECT
            toString(probe_cc) AS unit, max(row_version) AS version,
            endsWith(maxIf(digest, step = 'fold'), concat('/', toString(maxIf(sequence, step = 'detect')))) AS is_rolled_up
        FROM ledger_days FINAL GROUP BY unit, day
    )
    GROUP BY unit HAVING min(is_rolled_up)
)
SELECT
    unit AS probe_cc, toUInt32(day) AS start, any(rollup_version) AS version,
    countIf(is_latest AND (block_id, day) NOT IN (SELECT block_id, day FROM folded_blocks FINAL)) AS folded_blocks,
    uniqExactIf(event_id, is_latest AND event_id NOT IN (SELECT event_id FROM folded_events FINAL)) AS folded_events,
    -- A backup has blocks but not their series, which are written when the day is detected again.
    uniqExactIf(series, is_blocked AND (unit, day) IN (SELECT toString(probe_cc), day FROM ledger_days WHERE step = 'detect') AND series NOT IN (
        SELECT cityHash64(toString(probe_cc), toUInt32(probe_asn), toString(domain), toUInt32(day)) FROM event_detector_cusums FINAL
    )) AS event_detector_cusums
FROM (
    SELECT
        toString(probe_cc) AS unit, day, block_id, event_id, is_withdrawn,
        day = max(day) OVER (PARTITION BY block_id) AS is_latest,
        failure = 'blocked' AND kind IN {kinds:Array(String)} AS is_blocked,
        cityHash64(toString(probe_cc), probe_asn, target, toUInt32(day)) AS series
    FROM event_detector_blocks FINAL
) AS blocks
INNER JOIN rolled_up USING unit
WHERE NOT is_withdrawn
GROUP BY unit, day
HAVING folded_blocks + folded_events + event_detector_cusums > 0
ORDER BY day, unit

-- The blocks that some days may have changed: by a row of tier 4, even a superseded one, or by a vote on their target and network.
WITH unrolled AS (
    SELECT code, toDateTime(start, 'UTC') AS unit FROM system.one ARRAY JOIN {countries:Array(String)} AS code, {days:Array(Array(UInt32))} AS starts
    ARRAY JOIN starts AS start
)
SELECT DISTINCT toString(probe_cc) AS code, block_id
FROM (
    SELECT probe_cc, block_id FROM event_detector_blocks WHERE (probe_cc, day) IN unrolled
    UNION ALL
    SELECT probe_cc, block_id FROM folded_blocks FINAL
    WHERE probe_cc IN {countries:Array(String)} AND ((probe_cc, day) IN unrolled OR (
        (end_detected_at IS NULL OR end_detected_at > {from:DateTime}) AND cityHash64(toString(probe_cc), probe_asn, cityHash64(target)) IN (
            SELECT cityHash64(toString(probe_cc), probe_asn, target_id) FROM votes
            WHERE probe_cc IN (SELECT probe_cc FROM folded_blocks) AND hour >= {from:DateTime} AND hour < {to:DateTime}
                AND (probe_cc, toStartOfDay(hour)) IN unrolled
        )
    ))
)
ORDER BY code, block_id

-- The blocks that those days changed, or that have a vote in those hours. Rows that are no longer current count too.
WITH days AS (SELECT key.1, toDateTime(key.2, 'UTC') FROM (SELECT arrayJoin({days:Array(Tuple(String, UInt32))}) AS key))
SELECT probe_cc, block_id
FROM (
    SELECT probe_cc, event_id, block_id FROM event_detector_blocks WHERE (if(failure = 'silent', '', toString(probe_cc)), day) IN days
    UNION ALL
    SELECT probe_cc, event_id, block_id FROM folded_blocks FINAL
    WHERE (if(kind = 'shutdown', '', toString(probe_cc)), day) IN days OR (
        started_at < {to:UInt32} + {before:UInt32} AND ifNull(end_detected_at > {from:DateTime}, true)
        AND cityHash64(probe_cc, probe_asn, cityHash64(target)) IN (
            SELECT cityHash64(probe_cc, probe_asn, target_id) FROM votes
            WHERE hour >= {from:DateTime} AND hour < {to:DateTime} AND toUInt32(hour) IN {hours:Array(UInt32)}
        )
    )
)
GROUP BY probe_cc, block_id
ORDER BY probe_cc, min(event_id), block_id

-- The blocks of those days that are not folded as they now stand, and those that have a vote among what was last cast of
-- those hours. Rows that are no longer current count too. On the days in `refold`, every block is folded again,
-- and so are the events that an interrupted fold wrote, which may count a block that was never stored.
WITH
    days AS (SELECT key.1, toDateTime(key.2, 'UTC') FROM (SELECT arrayJoin({days:Array(Tuple(String, UInt32))}) AS key)),
    kept AS (
        SELECT cityHash64(hour, code) FROM ledger_votes FINAL ARRAY JOIN countries AS code, versions AS version
        WHERE toUInt32(hour) IN {hours:Array(UInt32)} AND version < transform(toUInt32(hour), {hours:Array(UInt32)}, {counted:Array(UInt64)}, toUInt64(0))
    )
SELECT probe_cc, block_id
FROM (
    SELECT probe_cc, event_id, block_id, if(failure = 'silent', '', toString(probe_cc)) AS unit, day, row_version, /*{digest}*/ AS digest, '' AS folded, false AS is_due
    FROM event_detector_blocks WHERE (unit, day) IN days
    UNION ALL
    SELECT
        probe_cc, event_id, block_id, if(kind = 'shutdown', '', toString(probe_cc)) AS unit, day, 0, '', folded_from,
        (unit IN {interrupted:Array(String)} AND event_id IN (SELECT event_id FROM folded_events WHERE row_version > {interrupted_under:UInt64}))
        OR (started_at < {to:UInt32} + {before:UInt32} AND ifNull(end_detected_at > {from:DateTime}, true) AND cityHash64(probe_cc, probe_asn, cityHash64(target)) IN (
            SELECT cityHash64(probe_cc, probe_asn, target_id) FROM votes
            WHERE hour >= {from:DateTime} AND hour < {to:DateTime} AND toUInt32(hour) IN {hours:Array(UInt32)} AND cityHash64(hour, probe_cc) NOT IN kept
        )) AS is_due
    FROM folded_blocks FINAL WHERE (unit, day) IN days OR is_due
)
GROUP BY probe_cc, block_id
HAVING max(is_due OR (unit, toUInt32(day)) IN {refold:Array(Tuple(String, UInt32))}) OR max(folded) = '' OR argMax(digest, (day, row_version)) != max(folded)
ORDER BY probe_cc, min(event_id), block_id
SETTINGS optimize_use_projections = 0

-- The events to summarise again, with their block counts: those with a block from this roll-up, or with a wrong n_blocks.
-- An event that was stored without blocks stays listed until the day on which it was declared has been detected again.
SELECT event_id, sum(blocks) AS n_blocks
FROM (
    SELECT event_id, 1 AS blocks, 0 AS stated, row_version >= {version:UInt64} AS is_due FROM folded_blocks FINAL
    UNION ALL
    SELECT event_id, 0, n_blocks, n_blocks = 0 AND (probe_cc, toStartOfDay(detected_at - 1)) IN (
        SELECT probe_cc, day FROM ledger_days FINAL WHERE step = 'detect' AND status = 'done'
    )
    FROM folded_events FINAL WHERE status != 'retracted'
)
GROUP BY event_id
HAVING max(is_due) OR sum(blocks) != sum(stated)
ORDER BY event_id
SETTINGS prefer_column_name_to_alias = 1

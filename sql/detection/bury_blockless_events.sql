-- Buries the events that no block names, as an earlier fold that died may leave them.
-- One of the first release has no blocks, and stays until the day on which it was declared has been detected again.
INSERT INTO folded_events (event_id, row_version, is_deleted)
SELECT event_id, {version:UInt64}, 1
FROM folded_events FINAL
WHERE status != 'retracted' AND if(
    n_blocks > 0,
    row_version < {version:UInt64} AND event_id NOT IN (SELECT event_id FROM folded_blocks FINAL),
    (if(kind = 'shutdown', '', toString(probe_cc)), toStartOfDay(detected_at - 1)) IN (
        SELECT toString(probe_cc), day FROM ledger_days FINAL WHERE step = 'detect' AND status = 'done'
    )
)

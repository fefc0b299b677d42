-- An event of the first release stays until the day on which it was declared has been detected again.
INSERT INTO folded_events (event_id, row_version, is_deleted)
SELECT event_id, {version:UInt64}, 1
FROM folded_events FINAL
WHERE n_blocks = 0 AND status != 'retracted' AND (if(kind = 'shutdown', '', toString(probe_cc)), toStartOfDay(detected_at - 1)) IN (
    SELECT toString(probe_cc), day FROM ledger_days FINAL WHERE step = 'detect' AND status = 'done'
)

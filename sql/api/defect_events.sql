SELECT event_id FROM folded_events FINAL
WHERE kind = 'probe_defect' AND started_at < {to:DateTime} AND (ended_at IS NULL OR ended_at > {from:DateTime})
ORDER BY n_failed DESC, event_id
LIMIT {limit:UInt32}

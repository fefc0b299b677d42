-- The events that may still change.
SELECT event_id, digest, probe_cc, sites, toUInt32(detected_at) AS detected
FROM folded_events FINAL
WHERE ifNull(end_detected_at >= {horizon:DateTime}, true)

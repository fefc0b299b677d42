-- The events that may need an alert: those with a recent change, and those of the countries that ever had one.
SELECT * EXCEPT (digest, row_version, is_deleted)
FROM folded_events FINAL
WHERE kind IN ('blocking', 'shutdown', 'standing') AND (
    greatest(last_detected_at, ifNull(end_detected_at, last_detected_at)) >= {since:DateTime}
    OR probe_cc IN (SELECT probe_cc FROM alert_log WHERE event_id != '')
)
ORDER BY detected_at, event_id

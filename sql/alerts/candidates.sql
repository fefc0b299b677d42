-- The events that may need an alert: those recently changed or confirmed, and those of sites that have had an alert.
SELECT *
FROM events
WHERE (kind IN {kinds:Array(String)} OR (kind = 'suspected' AND reviewed_at IS NOT NULL)) AND (
    (mark = 'confirmed' AND reviewed_at >= {since:DateTime})
    OR end_detected_at >= {since:DateTime} OR ((kind IN {alerting_kinds:Array(String)} OR is_new) AND last_detected_at >= {since:DateTime})
    OR (kind = 'standing' AND last_blocked_at >= {since:DateTime} AND {with_standing:Bool})
    OR event_id IN (SELECT event_id FROM folded_blocks WHERE end_detected_at >= {since:DateTime})
    OR event_id IN {event_ids:Array(String)}
    OR arrayExists(site -> (probe_cc, site) IN {places:Array(Tuple(String, String))}, if(empty(sites), [''], sites))
)
ORDER BY detected_at, event_id

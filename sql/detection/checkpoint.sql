-- The blocks as they stood at the start of a day: those that are open, and those that ended within its window.
SELECT * FROM (
    SELECT /*{columns}*/ FROM event_detector_blocks FINAL
    WHERE day < {day:DateTime} AND /*{where}*/
    ORDER BY probe_cc DESC, day DESC
    LIMIT 1 BY block_id
)
WHERE NOT is_withdrawn AND ifNull(end_detected_at >= {window:DateTime}, true)

SELECT b.* EXCEPT (day, row_version, is_deleted) REPLACE (
    toUInt32(b.event_started_at) AS event_started_at, toUInt32(b.detected_at) AS detected_at,
    toUInt32(b.last_detected_at) AS last_detected_at, toUInt32(b.end_detected_at) AS end_detected_at
)
FROM (/*{checkpoint}*/) AS b
ORDER BY block_id

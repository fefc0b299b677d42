-- The whole history of each site that has a report since the horizon, or an event that was not over by then.
SELECT * EXCEPT (row_version, is_deleted) REPLACE (
    toUInt32(day) AS day, toUInt32(started_at) AS started_at, toUInt32(last_clear_at) AS last_clear_at,
    toUInt32(detected_at) AS detected_at, toUInt32(last_seen_at) AS last_seen_at,
    toUInt32(ended_at) AS ended_at, toUInt32(end_detected_at) AS end_detected_at
)
FROM event_detector_episodes FINAL
WHERE (probe_cc, site) IN (
    SELECT probe_cc, site FROM event_detector_episodes AS recent WHERE recent.day >= {horizon:DateTime}
    UNION ALL
    SELECT probe_cc, arrayJoin(if(empty(sites), [''], sites)) FROM folded_events AS unsettled FINAL
    WHERE ifNull(unsettled.end_detected_at >= {horizon:DateTime}, true)
)
ORDER BY day, probe_cc, scope, subject, probe_asn, started_at, has_onset

SELECT logged_at, entry, alert_id, event_id, probe_cc, event, destinations, detail, watch
FROM alert_log FINAL
WHERE empty({event_ids:Array(String)}) OR event_id IN {event_ids:Array(String)}
ORDER BY sequence DESC
LIMIT {limit:UInt32}

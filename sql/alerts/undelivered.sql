-- Each alert that a destination has not accepted yet, oldest first. A test or a heartbeat is not worth sending late.
SELECT alert_id, entry, event_id, event, detail, toUInt32(logged_at) AS time, destination
FROM alert_log FINAL
ARRAY JOIN destinations AS destination
WHERE entry IN ('announced', 'revised', 'ended', 'retracted', 'corrected') AND destination IN {destinations:Array(String)}
    AND (alert_id, destination) NOT IN (SELECT alert_id, destinations[1] FROM alert_log WHERE entry = 'sent')
    AND sequence > (SELECT maxMap(map(destinations[1], sequence)) FROM alert_log WHERE entry = 'forgotten')[destination]
ORDER BY sequence
LIMIT 1 BY alert_id, destination

SELECT
    destination,
    toUInt32(min(logged_at)) AS first_entry,
    toUInt32(maxIf(logged_at, entry = 'sent')) AS last_sent,
    toUInt32(argMaxIf(retry_at, sequence, entry IN ('sent', 'failed'))) AS retry_at
FROM alert_log
ARRAY JOIN destinations AS destination
GROUP BY destination

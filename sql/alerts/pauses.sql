SELECT entry, toUInt32(logged_at) AS time, detail FROM alert_log FINAL WHERE entry IN ('paused', 'resumed') ORDER BY sequence

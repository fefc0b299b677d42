-- For each event, or watched part of one, that was ever announced: all that was said of it, oldest first.
SELECT
    event_id, watch,
    arraySort(each -> each.1, groupArray((sequence, entry, event, destinations, toUInt32(logged_at), loaded_hours, loaded_measurements))) AS alerts
FROM alert_log FINAL
WHERE entry IN ('announced', 'revised', 'ended', 'retracted', 'corrected') AND ({probe_cc:String} = '' OR probe_cc = {probe_cc:String})
GROUP BY event_id, watch
ORDER BY min(sequence), event_id, watch

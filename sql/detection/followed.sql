-- Recent events are followed whatever they do, and a standing block that has just ended may be back at the first failure.
SELECT probe_cc, groupUniqArray(toString(cityHash64(service))) AS service_ids
FROM (/*{checkpoint}*/)
WHERE end_detected_at >= {recent:DateTime} OR (has_onset AND last_detected_at >= {recent:DateTime})
GROUP BY probe_cc

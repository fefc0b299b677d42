-- The votes on some services in one country, by target and network: from some hour on, and before it.
WITH hour >= {from:DateTime} AS is_during, vote >= 'slow' AS is_failure, toUInt32(hour) + second AS time
SELECT
    target, probe_asn,
    countIf(is_during AND is_failure) AS n_failed, countIf(is_during AND vote = 'ok') AS n_ok,
    countIf(is_during AND vote = 'down') AS n_down, countIf(is_during AND vote <= 'unknown') AS n_unknown,
    countIf(NOT is_during AND vote >= 'ok') AS n_before, countIf(NOT is_during AND is_failure) AS n_failed_before,
    sumIf(n_blocked + n_slow + n_refused, is_during AND is_failure) AS n_failed_measurements,
    groupUniqArrayIf(toString(observer), is_during AND is_failure AND observer_kind = 'probe') AS probes,
    groupUniqArrayIf(toString(observer), is_during AND is_failure AND observer_kind != 'probe') AS sessions,
    minIf(time, is_during AND is_failure) AS first_failed, maxIf(time, is_during AND is_failure) AS last_failed, max(time) AS last_voted
FROM votes FINAL
PREWHERE probe_cc = {probe_cc:String} AND service_id IN (SELECT cityHash64(arrayJoin({services:Array(String)})))
    AND hour >= {since:DateTime} AND hour < {to:DateTime}
WHERE NOT is_page
GROUP BY target, probe_asn
ORDER BY n_failed DESC, n_ok DESC, target, probe_asn

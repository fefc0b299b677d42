-- How verdicts differ between tier 2 and a trial scoring of the same hours, by country and by the rule that changed.
SELECT probe_cc, rule_before, rule_after, verdict_before, verdict_after, count() AS measurements, min(uid) AS witness
FROM (
    SELECT
        min(measurement_uid) AS uid,
        min(country) AS probe_cc,
        maxIf(toString(verdict), NOT is_trial) AS verdict_before,
        maxIf(toString(verdict), is_trial) AS verdict_after,
        maxIf(layers, NOT is_trial) AS before,
        maxIf(layers, is_trial) AS after,
        -- The lowest layer whose class changed, or else whose rule did.
        arrayFirstIndex(i -> before[i].2 != after[i].2, [1, 2, 3, 4]) AS changed_class,
        if(changed_class > 0, changed_class, arrayFirstIndex(i -> before[i].1 != after[i].1, [1, 2, 3, 4])) AS changed,
        before[changed].1 AS rule_before,
        after[changed].1 AS rule_after
    FROM (
        SELECT 0 AS is_trial, /*{columns}*/ FROM analysis_web_measurement FINAL WHERE /*{in_hours}*/ AND row_version > 0
        UNION ALL
        SELECT 1 AS is_trial, /*{columns}*/ FROM /*{trial}*/.analysis_web_measurement FINAL WHERE /*{in_hours}*/ AND row_version > 0
    )
    GROUP BY measurement_start_time, measurement_id, target
    HAVING verdict_before != verdict_after
)
GROUP BY ALL

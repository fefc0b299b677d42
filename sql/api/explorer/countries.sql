SELECT
    probe_cc, sum(total) AS measurement_count, uniqExactIf(probe_asn, probe_asn != 0) AS network_count,
    min(first_day) AS first_measured, max(last_judged_day) AS last_judged
FROM (
/*{networks}*/
)
WHERE probe_cc NOT IN ('', 'ZZ')
GROUP BY probe_cc
ORDER BY probe_cc

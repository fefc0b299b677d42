SELECT
    /*{period}*/ AS start, sum(total) AS measurement_count, uniqExactIf(probe_asn, probe_asn != 0) AS network_count,
    uniqExactIf(probe_cc, probe_cc NOT IN ('', 'ZZ')) AS country_count
FROM (
/*{networks}*/
)
GROUP BY start

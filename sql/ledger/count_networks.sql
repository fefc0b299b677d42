INSERT INTO network_counts (probe_asn, month, days, countries, tests, verdicts, mechanisms, counts, row_version)
SELECT
    probe_asn, {from:DateTime}, groupArray(midnight), groupArray(probe_cc), groupArray(test_name), groupArray(verdict),
    groupArray(mechanism), groupArray(size), {row_version:UInt64}
FROM (
    SELECT probe_asn, toUInt32(toStartOfDay(measurement_start_time)) AS midnight, probe_cc, test_name, verdict, mechanism, sum(n) AS size
    FROM (
/*{groups}*/
    )
    GROUP BY ALL
)
GROUP BY probe_asn

-- Groups of measurements: precomputed ones, and single measurements for the other days.
SELECT measurement_start_time, probe_cc, probe_asn, test_name, verdict, mechanism, n
FROM (
    SELECT day AS measurement_start_time, probe_cc, probe_asn, test_name, verdict, mechanism, n
    FROM (SELECT * FROM day_counts FINAL WHERE toUInt32(day) IN {counted_days:Array(UInt32)})
    ARRAY JOIN countries AS probe_cc, asns AS probe_asn, tests AS test_name, verdicts AS verdict, mechanisms AS mechanism, counts AS n
    UNION ALL
    SELECT toDateTime(day, 'UTC'), probe_cc, probe_asn, test_name, verdict, mechanism, n
    FROM (
        SELECT * FROM network_counts FINAL
        WHERE probe_asn IN {counted_asns:Array(UInt32)} AND toUInt32(month) IN {counted_months:Array(UInt32)}
            AND row_version >= {month_versions:Array(UInt64)}[indexOf({counted_months:Array(UInt32)}, toUInt32(month))]
    )
    ARRAY JOIN days AS day, countries AS probe_cc, tests AS test_name, verdicts AS verdict, mechanisms AS mechanism, counts AS n
)
WHERE /*{where}*/
UNION ALL
SELECT toDateTime(m.measurement_start_time), probe_cc, probe_asn, test_name, verdict, mechanism, 1
FROM (
/*{measurements}*/
) AS m

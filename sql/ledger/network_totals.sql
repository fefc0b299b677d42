-- The measurements of each network of each country in each month.
SELECT toUInt32(month) AS month_start, probe_cc, probe_asn, total, first_day, last_judged_day
FROM (SELECT * FROM month_counts FINAL WHERE toUInt32(month) IN {counted_months:Array(UInt32)})
ARRAY JOIN countries AS probe_cc, asns AS probe_asn, counts AS total, first_days AS first_day, last_judged_days AS last_judged_day
UNION ALL
SELECT
    toUInt32(toDateTime(toStartOfMonth(measurement_start_time), 'UTC')) AS month_start, probe_cc, probe_asn, sum(n),
    toUInt32(toStartOfDay(min(measurement_start_time))), toUInt32(toStartOfDay(maxIf(measurement_start_time, verdict != '')))
FROM (
/*{groups}*/
)
GROUP BY month_start, probe_cc, probe_asn

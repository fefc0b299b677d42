-- The runs of hours that were listed in full. Only in those does silence count towards a shutdown.
SELECT probe_cc, test_name, min(arrival_hour) AS `from`, max(arrival_hour) + 3600 AS `to`
FROM (
    SELECT
        probe_cc, test_name, arrival_hour,
        toInt64(arrival_hour) - 3600 * toInt64(row_number() OVER (PARTITION BY probe_cc, test_name ORDER BY arrival_hour)) AS run
    FROM ledger_listings FINAL
    WHERE probe_cc IN ('', {probe_cc:String}) OR (arrival_hour >= {since:DateTime} AND arrival_hour < {until:DateTime})
)
GROUP BY probe_cc, test_name, run
ORDER BY probe_cc, test_name, `from`

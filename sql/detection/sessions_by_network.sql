-- The observers of each network in each hour.
SELECT probe_cc, probe_asn, groupArray((start, observers)) AS hours
FROM (
    SELECT probe_cc, probe_asn, toUInt32(hour) AS start, sum(n_observers) AS observers
    FROM source_hours FINAL
    WHERE hour >= {from:DateTime} AND hour < {to:DateTime}
    GROUP BY probe_cc, probe_asn, start
)
GROUP BY probe_cc, probe_asn
ORDER BY probe_cc, probe_asn

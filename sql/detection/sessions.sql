-- The observers of each network in each hour.
SELECT
    probe_cc, probe_asn, groupArray(toUInt32(hour)) AS hours, groupArray(observers) AS counts,
    groupArray(own_devices) AS devices, groupArray(is_named) AS named
FROM hourly_sessions AS s FINAL
ARRAY JOIN s.countries AS probe_cc, s.probe_asns AS probe_asn, s.counts AS observers, s.devices AS own_devices, s.named AS is_named
WHERE hour >= {from:DateTime} AND hour < {to:DateTime}
GROUP BY probe_cc, probe_asn
ORDER BY probe_cc, probe_asn

-- What each source of a network, or with AS 0 of a country, sent before a time and in each hour since. The busiest first.
SELECT sumIf(n_observers, hour < {onset:DateTime}) AS before, groupArrayIf((toUInt32(hour), n_observers), hour >= {onset:DateTime}) AS since
FROM source_hours FINAL
WHERE hour >= {from:DateTime} AND hour < {to:DateTime} AND probe_cc = {probe_cc:String} AND ({probe_asn:UInt32} = 0 OR probe_asn = {probe_asn:UInt32})
GROUP BY source
ORDER BY before DESC, source

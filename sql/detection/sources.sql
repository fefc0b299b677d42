-- What each source of a network, or with AS 0 of a country, sent at each time of day before a time, and in each hour since.
-- The busiest first.
SELECT
    sumResample(0, 24, 1)(if(hour < {onset:DateTime}, n_observers, 0), toHour(hour)) AS before,
    groupArrayIf((toUInt32(hour), n_observers), hour >= {onset:DateTime}) AS since
FROM /*{sources}*/ AND probe_cc = {probe_cc:String} AND ({probe_asn:UInt32} = 0 OR probe_asn = {probe_asn:UInt32})
GROUP BY source
ORDER BY arraySum(before) DESC, source

-- Who sent measurements in each hour from some countries. Under the empty code are the sessions of the whole world.
SELECT toString(probe_cc) AS code, arraySort(groupArray((toUInt32(hour), probe_asn, toInt32(source), toUInt64(n_observers)))) AS hours
FROM source_hours FINAL
WHERE hour >= {from:DateTime} AND hour < {to:DateTime} AND probe_cc IN {countries:Array(String)}
GROUP BY probe_cc
UNION ALL
SELECT '', groupArray((toUInt32(hour), toUInt32(0), toInt32(0), sessions))
FROM (SELECT hour, sum(n_observers) AS sessions FROM source_hours FINAL WHERE hour >= {from:DateTime} AND hour < {to:DateTime} GROUP BY hour)

-- Who sent measurements in each hour from some countries. Under the empty code are the sessions of the whole world.
SELECT toString(probe_cc) AS code, toUInt32(s.hour) AS hour, probe_asn, toInt32(s.source) AS source, toUInt64(n_observers) AS sessions
FROM source_hours AS s FINAL
WHERE s.hour >= {from:DateTime} AND s.hour < {to:DateTime} AND probe_cc IN {countries:Array(String)}
ORDER BY code, hour, probe_asn, source
UNION ALL
SELECT '', toUInt32(hour), 0, 0, sum(n_observers) FROM source_hours FINAL WHERE hour >= {from:DateTime} AND hour < {to:DateTime} GROUP BY hour

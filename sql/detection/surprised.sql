-- The services and series with a surprise in the hours that are asked for. Only these are screened.
-- As a part of that statement, this one would take ClickHouse longer to plan than both take apart.
SELECT groupUniqArray(toString(of_service)) AS services, groupUniqArrayArray(arrayMap(key -> toString(key), keys)) AS series
FROM (/*{fresh}*/)
WHERE is_surprise
SETTINGS optimize_use_projections = 0

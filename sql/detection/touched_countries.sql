-- For each hour: the survey of each country, and the countries whose votes were cast from another. With no such record
-- on either side, that tells nothing.
SELECT
    toUInt32(hour) AS start, by_country, shared, notEmpty(by_country) AND notEmpty(surveyed) AS is_comparable,
    arrayFilter(code -> by_country[code] != surveyed[code], arrayDistinct(arrayConcat(mapKeys(by_country), mapKeys(surveyed)))) AS touched
FROM (SELECT hour, by_country FROM (SELECT unit AS hour, by_country FROM ledger_steps FINAL WHERE step = 'survey') WHERE /*{in_hours}*/) AS surveys
LEFT JOIN (SELECT hour, shared, surveyed FROM ledger_votes FINAL WHERE /*{in_hours}*/) AS casts USING hour

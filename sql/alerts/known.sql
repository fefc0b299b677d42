-- Each destination that has been added and not forgotten since, with its latest filters.
SELECT destinations[1] AS name, argMax(subscription, sequence) AS filters
FROM alert_log
WHERE subscription != '' OR entry = 'forgotten'
GROUP BY name
HAVING filters != ''
ORDER BY name

-- Each destination that alerts were ever owed to, unless an operator has since had it forgotten.
SELECT destination AS name, argMaxIf(subscription, sequence, entry = 'added') AS filters
FROM alert_log
ARRAY JOIN destinations AS destination
WHERE entry NOT IN ('sent', 'failed', 'test')
GROUP BY destination
HAVING argMaxIf(entry, sequence, entry IN ('added', 'forgotten')) != 'forgotten'
ORDER BY name

-- A file with no key has no hour of arrival, and shows in every range. Only the last part of its path is given.
SELECT cause, count() AS n, splitByChar('/', min((r.object_key, r.line)).1)[-1] AS object_key, min((r.object_key, r.line)).2 AS line
FROM rejected_input AS r FINAL
WHERE (arrival_hour >= {from:DateTime} AND arrival_hour < {to:DateTime}) OR arrival_hour = 0
GROUP BY cause
ORDER BY n DESC, cause

-- A digest of the votes on some targets, by country and day.
SELECT target, probe_cc, toUInt32(toStartOfDay(hour)) AS day, sum(content) AS content_sum
FROM votes FINAL
PREWHERE service_id IN (SELECT cityHash64(arrayJoin({services:Array(String)}))) AND hour >= {from:DateTime} AND hour < {to:DateTime}
WHERE target IN {targets:Array(String)} AND NOT is_page
GROUP BY target, probe_cc, day

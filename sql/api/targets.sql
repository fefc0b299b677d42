-- Only names leave this statement, so it need not merge.
SELECT target
FROM analysis_web_measurement
WHERE measurement_start_time >= {from:DateTime} AND measurement_start_time < {to:DateTime}
GROUP BY target
HAVING target != '' AND (position(target, {name:String}) > 0 OR has({known:Array(String)}, target))
ORDER BY has({known:Array(String)}, target) DESC, count() DESC, target
LIMIT 500

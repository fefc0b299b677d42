SELECT target
FROM analysis_targets FINAL
WHERE target != '' AND (position(target, {name:String}) > 0 OR target IN {known:Array(String)})
ORDER BY target IN {known:Array(String)} DESC, n_writes DESC, target
LIMIT 500

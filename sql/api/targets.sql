SELECT target
FROM analysis_targets FINAL
WHERE target != '' AND (position(target, {name:String}) > 0 OR (/*{known}*/))
ORDER BY toUInt8(/*{known}*/) DESC, n_writes DESC, target
LIMIT 500

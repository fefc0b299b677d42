-- The space in a name such as "Radio Farda" may be a hyphen, an underscore or nothing in its target.
SELECT target
FROM analysis_targets FINAL
WHERE target != '' AND (position(replaceRegexpAll(target, '[ _-]', ''), replaceRegexpAll({name:String}, '[_-]', '')) > 0 OR (/*{known}*/))
ORDER BY toUInt8(/*{known}*/) DESC, n_writes DESC, target
LIMIT 500

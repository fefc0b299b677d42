-- The targets that a name may mean, the best match first: those of its own service, those with it as a whole word, those
-- that contain it, and those of the domains above it.
WITH
    replaceRegexpAll(concat(target, '/', /*{site}*/), '[ _-]', '') AS letters,
    replaceRegexpAll(concat(target, '/', /*{site}*/), '[.][^./]*(/|$)', '/') AS without_endings
SELECT target, multiIf(
    /*{own}*/, 'own',
    hasAny([{name:String}], arrayConcat(splitByRegexp('[./_-]', without_endings), splitByRegexp('[./]', replaceRegexpAll(without_endings, '[_-]', '')))), 'word',
    position(letters, {name:String}) > 0, 'part',
    /*{above}*/, 'above',
    ''
) AS match
FROM analysis_targets FINAL
WHERE target != '' AND match != ''
ORDER BY indexOf(['own', 'word', 'part', 'above'], match), n_writes DESC, target
LIMIT 500

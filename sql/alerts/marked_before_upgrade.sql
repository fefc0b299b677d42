-- Whether all the marks that call some sites of a country false were made with the first release, whose last migration is 12.
SELECT count() > 0 AND max(marked_at) < (SELECT min(applied_at) FROM schema_migrations WHERE version > 12) AS is_old
FROM event_marks
WHERE mark = 'false' AND probe_cc = {probe_cc:String} AND (hasAny(sites, {sites:Array(String)}) OR sites = {sites:Array(String)})

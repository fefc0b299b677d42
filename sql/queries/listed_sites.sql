-- The global test list and those of some countries, or of all.
SELECT DISTINCT domain, upper(cc) AS probe_cc, category_code, pathFull(url) IN ('', '/') AS is_front_page
FROM citizenlab
WHERE category_code != '' AND (cc = 'ZZ' OR empty({countries:Array(String)}) OR upper(cc) IN {countries:Array(String)})

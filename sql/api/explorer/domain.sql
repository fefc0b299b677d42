SELECT domain AS canonical_domain, category_code FROM citizenlab
WHERE domain IN {names:Array(String)}
ORDER BY cc != 'ZZ', length(domain), length(url), cc
LIMIT 1

-- A domain's category is that of its shortest URL, in the global list if that has it.
SELECT domain AS domain_name, category AS category_code, total AS measurement_count
FROM (SELECT domain, argMin(toString(category_code), (cc != 'ZZ', length(url), cc)) AS category FROM citizenlab GROUP BY domain) AS listed
LEFT JOIN (
/*{domains}*/
) AS measured ON measured.domain_hash = cityHash64(listed.domain)
ORDER BY domain

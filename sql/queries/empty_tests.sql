SELECT name, sum(count) AS n
FROM ledger_ingests FINAL
ARRAY JOIN mapKeys(empty_tests) AS name, mapValues(empty_tests) AS count
WHERE row_version >= {since:UInt64}
GROUP BY name
ORDER BY n DESC, name
LIMIT 50

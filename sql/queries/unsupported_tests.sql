SELECT name, sum(count) AS n
FROM ledger_ingests FINAL
ARRAY JOIN mapKeys(unsupported_tests) AS name, mapValues(unsupported_tests) AS count
WHERE row_version >= {since:UInt64}
GROUP BY name
ORDER BY n DESC, name
LIMIT 50

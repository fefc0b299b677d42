-- The votes of each country on each day. Under the empty code are the sources of all countries, from which shutdowns come.
SELECT probe_cc, toUInt32(toStartOfDay(hour)) AS day, sum(size) AS n_rows, sum(part) AS content
FROM ledger_votes FINAL
ARRAY JOIN
    arrayPushBack(arrayMap(code -> toString(code), countries), '') AS probe_cc,
    arrayPushBack(counts, n_sources) AS size,
    arrayPushBack(digests, sources_digest) AS part
WHERE hour >= {from:DateTime} AND hour < {to:DateTime} AND size > 0
GROUP BY probe_cc, day

-- The votes of each country on each day. Under the empty code are the other countries, and the sources of all.
SELECT probe_cc, groupArray((day, n_rows, content, n_building)) AS days
FROM (
    SELECT probe_cc, toUInt32(start) AS day, sum(size) AS n_rows, sum(part) AS content, countIf(digest = '') AS n_building
    FROM (SELECT toStartOfDay(hour) AS start, * FROM ledger_votes FINAL WHERE hour >= {from:DateTime} AND hour < {to:DateTime})
    ARRAY JOIN
        arrayPushBack(arrayMap(code -> if({all:Bool} OR has({countries:Array(String)}, code), toString(code), ''), countries), '') AS probe_cc,
        arrayPushBack(counts, n_sources) AS size,
        arrayPushBack(digests, sources_digest) AS part
    WHERE size > 0 OR digest = ''
    GROUP BY probe_cc, start
)
GROUP BY probe_cc

-- What an attempt wrote to each hour.
SELECT
    toUInt32(hour) AS start, sumIf(n_rows, code != '') AS n_votes, sumIf(n_rows, code = '') AS n_sources,
    sumIf(digest, code = '') AS sources_digest, groupArrayIf(code, code != '') AS countries,
    groupArrayIf(n_rows, code != '') AS counts, groupArrayIf(digest, code != '') AS digests
FROM (
    SELECT hour, toString(probe_cc) AS code, count() AS n_rows, sum(content) % 4294967296 AS digest
    FROM votes WHERE /*{in_hours}*/ AND row_version = {version:UInt64}
    GROUP BY hour, code
    UNION ALL
    SELECT hour, '', count(), sum(cityHash64(hour, probe_cc, probe_asn, source, n_observers)) % 4294967296
    FROM source_hours WHERE /*{in_hours}*/ AND row_version = {version:UInt64}
    GROUP BY hour
)
GROUP BY hour

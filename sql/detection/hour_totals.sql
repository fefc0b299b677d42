-- What each hour holds after an attempt: the rows that it wrote or kept. A slower one may have added others.
SELECT
    toUInt32(hour) AS start, sumIf(n_rows, probe_cc != '') AS n_votes, sumIf(n_rows, probe_cc = '') AS n_sources,
    sumIf(content, probe_cc = '') AS sources_digest, groupArrayIf(probe_cc, probe_cc != '') AS countries,
    groupArrayIf(n_rows, probe_cc != '') AS counts, groupArrayIf(content, probe_cc != '') AS digests,
    groupArrayIf(version, probe_cc != '') AS versions
FROM (
    SELECT
        hour, toString(v.probe_cc) AS probe_cc, count() AS n_rows,
        -- A cast that failed may have replaced only some rows. What is detected on those must not pass for final.
        (sum(v.content) + (probe_cc IN {failed:Array(String)})) % 4294967296 AS content, max(row_version) AS version
    FROM votes AS v FINAL
    PREWHERE /*{in_hours}*/
    WHERE row_version = {version:UInt64} OR v.probe_cc IN {failed:Array(String)} OR
/*{is_current}*/
    GROUP BY hour, probe_cc
    UNION ALL
    SELECT hour, '', count(), sum(cityHash64(hour, probe_cc, probe_asn, source, n_observers)) % 4294967296, 0
    FROM source_hours FINAL
    PREWHERE /*{in_hours}*/
    WHERE row_version = {version:UInt64}
    GROUP BY hour
)
GROUP BY hour

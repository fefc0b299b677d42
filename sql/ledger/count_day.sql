SELECT
    groupArray(probe_cc) AS countries, groupArray(probe_asn) AS asns, groupArray(test_name) AS tests,
    groupArray(verdict) AS verdicts, groupArray(mechanism) AS mechanisms, groupArray(n) AS counts
FROM (
    SELECT probe_cc, probe_asn, test_name, verdict, mechanism, count() AS n
    FROM (
/*{measurements}*/
    )
    GROUP BY ALL
    ORDER BY ALL
)

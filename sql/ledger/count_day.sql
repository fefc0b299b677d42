INSERT INTO day_counts (day, countries, asns, tests, verdicts, mechanisms, counts, domains, domain_counts, set_aside, row_version)
SELECT {from:DateTime}, *, toUInt64({set_aside:String}), {row_version:UInt64}
FROM (
    SELECT groupArray(probe_cc), groupArray(probe_asn), groupArray(test_name), groupArray(verdict), groupArray(mechanism), groupArray(n)
    FROM (
        SELECT probe_cc, probe_asn, test_name, verdict, mechanism, count() AS n
        FROM (
/*{measurements}*/
        )
        GROUP BY ALL
        ORDER BY ALL
    )
) AS by_group
CROSS JOIN (
    SELECT groupArray(cityHash64(domain)), groupArray(size)
    FROM (
        SELECT domain, count() AS size
        FROM (
/*{measurements}*/
        )
        WHERE domain != ''
        GROUP BY domain
    )
) AS by_domain

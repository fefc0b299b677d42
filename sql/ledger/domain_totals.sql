SELECT domain_hash, sum(n) AS total
FROM (
    SELECT domain_hash, n
    FROM (SELECT * FROM month_counts FINAL WHERE toUInt32(month) IN {counted_months:Array(UInt32)})
    ARRAY JOIN domains AS domain_hash, domain_counts AS n
    UNION ALL
    SELECT domain_hash, n
    FROM (SELECT * FROM day_counts FINAL WHERE toUInt32(day) IN {counted_days:Array(UInt32)})
    ARRAY JOIN domains AS domain_hash, domain_counts AS n
    UNION ALL
    SELECT cityHash64(domain), 1
    FROM (
/*{measurements}*/
    )
    WHERE domain != ''
)
GROUP BY domain_hash

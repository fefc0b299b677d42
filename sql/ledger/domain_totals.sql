SELECT domain, sum(n) AS total
FROM (
    SELECT toString(name) AS domain, sum(size) AS n
    FROM (SELECT * FROM month_counts FINAL WHERE toUInt32(month) IN {counted_months:Array(UInt32)})
    ARRAY JOIN domains AS name, domain_counts AS size
    GROUP BY name
    UNION ALL
    SELECT toString(name), sum(size)
    FROM (SELECT * FROM day_counts FINAL WHERE toUInt32(day) IN {counted_days:Array(UInt32)})
    ARRAY JOIN domains AS name, domain_counts AS size
    GROUP BY name
    UNION ALL
    SELECT domain, count()
    FROM (
/*{measurements}*/
    )
    WHERE domain != ''
    GROUP BY domain
)
GROUP BY domain

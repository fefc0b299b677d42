INSERT INTO month_counts (month, countries, asns, counts, first_days, last_judged_days, domains, domain_counts, set_aside, row_version)
SELECT {from:DateTime}, *, toUInt64({set_aside:String}), {row_version:UInt64}
FROM (
    SELECT groupArray(probe_cc), groupArray(probe_asn), groupArray(total), groupArray(first_day), groupArray(last_judged_day)
    FROM (
/*{networks}*/
    )
) AS by_network
CROSS JOIN (
    SELECT groupArray(domain_hash), groupArray(total) AS totals
    FROM (
/*{domains}*/
    )
) AS by_domain

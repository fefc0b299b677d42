SELECT probe_asn, cnt, org_name
FROM (
    SELECT probe_asn, sum(total) AS cnt
    FROM (
/*{networks}*/
    )
    WHERE probe_asn != 0
    GROUP BY probe_asn
) AS measured
LEFT JOIN (SELECT asn AS probe_asn, argMax(a.org_name, changed) AS org_name FROM asnmeta AS a GROUP BY asn) AS owners USING (probe_asn)
ORDER BY probe_asn

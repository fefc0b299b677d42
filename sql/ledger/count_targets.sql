-- Counts the verdicts on each target in one day. Every group is stored twice: by network, and merged across networks under
-- the ASN 4294967295. The merged copy keeps AS0 and interference apart, since readers filter the one and list the other's networks.
INSERT INTO target_counts (
    is_by_network, probe_cc, probe_asn, probe_as_org_name, counts_what, is_counted, test_name, verdict, mechanism, rule_set,
    fingerprints_snapshot, targets, counts, day, row_version
)
SELECT * EXCEPT sizes, sizes.1, sizes.2, {from:DateTime}, {row_version:UInt64}
FROM (
    SELECT
        is_by_network, probe_cc, if(is_by_network OR probe_asn = 0 OR verdict IN {interference:Array(String)}, probe_asn, 4294967295) AS network,
        if(is_by_network, probe_as_org_name, '') AS owner, counts_what, is_counted, test_name, verdict, mechanism, rule_set,
        fingerprints_snapshot, sumMap(names, arrayWithConstant(length(names), 1)) AS sizes
    FROM (
        SELECT * EXCEPT target, groupArray(toString(target)) AS names
        FROM (
            SELECT
                probe_cc, probe_asn, probe_as_org_name, toLowCardinality(if(test_name = 'web_connectivity', 'both', 'judgments')) AS counts_what,
                /*{is_counted}*/ AS is_counted, test_name, verdict, mechanism, rule_set, fingerprints_snapshot, target
            FROM analysis_web_measurement FINAL
            WHERE /*{during}*/
            UNION ALL
            SELECT probe_cc, probe_asn, '', 'measurements', 1, test_name, verdict, mechanism, '', '', domain
            FROM (
/*{other_measurements}*/
            )
        )
        GROUP BY ALL
    )
    ARRAY JOIN [true, false] AS is_by_network
    GROUP BY ALL
)

SELECT
    /*{keys}*/
    arraySort(groupArray((toString(verdict), toString(mechanism), size, witness))) AS tallies,
    groupBitOr(own_weekdays) AS weekdays,
    max(network_name) AS network,
    groupUniqArray(rule_set) AS rule_sets,
    groupUniqArray(fingerprints_snapshot) AS snapshots
FROM (
    WITH /*{period}*/ AS ts, /*{category}*/ AS category, toString(mechanism) AS own_mechanism
    SELECT /*{keys}*/ verdict, mechanism, rule_set, fingerprints_snapshot, /*{network}*/ AS network_name, sum(n) AS size, /*{weekdays}*/ AS own_weekdays,
        /*{witness}*/ AS witness
    FROM (
/*{judgments}*/
    )
    WHERE is_counted
    GROUP BY /*{keys}*/ verdict, mechanism, rule_set, fingerprints_snapshot, network_name
)
GROUP BY /*{groups}*/
ORDER BY /*{order}*/
LIMIT {limit:UInt32} OFFSET {offset:UInt32}

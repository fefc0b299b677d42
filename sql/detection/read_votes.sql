-- The votes that the model reads, a row for each country and hour. Hashes are cut to what a small integer holds.
SELECT
    toString(probe_cc) AS code, toUInt32(hour) AS start,
    arraySort(groupArray((
        second, toInt32(observer), toInt8(observer_kind), toInt32(device), software_version, probe_asn, resolver_asn, target, input, address,
        address_asn, toInt8(vote), layer, if(vote = 'blocked', toString(mechanism), ''), toInt32(rules_id), toInt32(fingerprints_id), toUInt32(fingerprinted_at)
    ))) AS votes
FROM votes FINAL
PREWHERE probe_cc IN {countries:Array(String)} AND hour >= {from:DateTime} AND hour < {to:DateTime}
WHERE vote >= 'down' AND NOT has_pages
GROUP BY probe_cc, hour
ORDER BY code, start

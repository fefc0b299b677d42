-- The votes that the model reads, a row for each country and hour. Hashes are cut to what a small integer holds.
SELECT
    toString(probe_cc) AS code, toUInt32(hour) AS start,
    arraySort(groupArray((
        second, toInt32(observer), toInt8(observer_kind), toInt32(device), probe_asn, target, input, toInt8(vote),
        if(vote = 'blocked', if(mechanism = '', toString(layer), toString(mechanism)), ''), toUInt32(fingerprinted_at), /*{detail_reads}*/
    ))) AS votes
FROM votes FINAL
PREWHERE probe_cc IN {countries:Array(String)} AND hour >= {from:DateTime} AND hour < {to:DateTime}
WHERE vote >= 'down' AND NOT has_pages
GROUP BY probe_cc, hour
ORDER BY code, start

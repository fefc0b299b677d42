-- The sites at an event's address or provider that worked on its networks, but for chance failures, in its first days.
SELECT arraySort(groupUniqArray(site)) AS sites
FROM (
    SELECT /*{site}*/ AS site
    FROM (
        SELECT
            target, probe_asn, toUInt32(hour) AS time, vote,
            arrayExists(host -> multiIf(
                startsWith(host, 'AS'), host = concat('AS', toString(address_asn)),
                endsWith(host, '/24'), host = replaceRegexpOne(address, '[0-9]+$', '0/24'),
                endsWith(host, '/48'), host = concat(arrayStringConcat(arraySlice(splitByChar(':', toString(address)), 1, 3), ':'), '::/48'),
                host = address
            ), {hosts:Array(String)}) AS is_hosted
        FROM votes FINAL
        PREWHERE probe_cc = {probe_cc:String} AND probe_asn IN {asns:Array(UInt32)} AND hour >= {from:DateTime} AND hour < {to:DateTime}
    ) AS v
    INNER JOIN (
        SELECT probe_asn, toUInt32(min(started_at)) AS onset, max(ifNull(toUInt32(ended_at), 4294967295)) AS end FROM folded_blocks FINAL
        WHERE probe_cc = {probe_cc:String} AND event_id = {event_id:String} GROUP BY probe_asn
    ) AS networks USING probe_asn
    WHERE time >= onset AND time < end
    GROUP BY site
    HAVING countIf(is_hosted AND vote = 'ok') > 1 AND countIf(vote = 'blocked') < count() / 10
)

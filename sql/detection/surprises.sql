-- A vote is a surprise if it fails where no block is open, or works where one is. It lies in three series: its service
-- in its country and on its network, and its page there, which the service's other pages could hide.
SELECT
    probe_cc, service_id, of_service, probe_asn, time, content, is_reached, is_good = is_reached AS is_surprise,
    of_service * 2 + is_reached AS in_country, [in_country, in_country + network, in_country + network + page_id] AS keys
FROM (
    SELECT
        probe_cc, service_id, probe_asn, page_id, content, toUInt32(toUInt32(hour) + second) AS time, vote = 'ok' AS is_good,
        cityHash64(probe_cc) + service_id AS of_service, intHash64(probe_asn) AS network,
        of_service IN {failing:Array(UInt64)} AND arrayExists(key -> key IN (
/*{reach}*/
        ), [(cityHash64(probe_cc) + network + toUInt8(vote) AS place) + target_id, place + target_id + (resolver_asn + 1) * 8, place + page_id]) AS is_reached
    FROM /*{votes}*/
)

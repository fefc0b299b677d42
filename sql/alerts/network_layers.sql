-- The layers in which these blocks were declared. A method that is added to a young block shows only here.
SELECT DISTINCT concat(toString(probe_asn), ' ', arrayJoin(latest)) AS name
FROM (
    SELECT probe_asn, argMax(layers, day) AS latest FROM event_detector_blocks FINAL
    WHERE probe_cc = {probe_cc:String} AND block_id IN {ids:Array(String)}
    GROUP BY block_id, probe_asn
)
ORDER BY name

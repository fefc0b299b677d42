-- The services on each address on which several began to fail after DNS, in a burst that reaches into the day.
SELECT probe_cc, address, groupUniqArray(toString(service_id)) AS service_ids
FROM /*{recent}*/ AND NOT is_page AND (vote = 'ok' OR (vote = 'blocked' AND layer != 'dns')) AND cityHash64(probe_cc, address) IN (
    SELECT cityHash64(probe_cc, address)
    FROM /*{blocked}*/ AND address != '' AND NOT is_page AND layer != 'dns' AND (probe_cc, service_id) NOT IN (
        SELECT probe_cc, cityHash64(service) FROM (/*{checkpoint}*/) WHERE end_detected_at IS NULL AND detected_at < {recent:DateTime} OR kind = 'standing'
    )
    GROUP BY probe_cc, address HAVING uniqExact(service_id) >= {address_sites:UInt8} AND max(hour) >= {day:DateTime}
)
GROUP BY probe_cc, address
HAVING length(service_ids) <= {most_address_sites:UInt16} AND arrayMax(arrayCumSumNonNegative(
    tick -> if(tick % 2 = 1, {surprise:Int32}, -{lapse:Int32}),
    arrayCompact(arraySort(groupArray(((toUInt64(hour) + second) * 65536 + content % 65536) * 2 + (vote = 'blocked'))))
)) >= {onset:Int32}

-- The services on each address on which several began to fail after DNS, in a burst that reaches into the day.
WITH recent AS (
    SELECT probe_cc, service_id, address, hour, second, vote = 'blocked' AS has_failed
    FROM votes FINAL
    PREWHERE probe_cc IN {countries:Array(String)} AND hour >= {day:UInt32} - 86400 AND hour < {day:UInt32} + 86400
    WHERE address != '' AND NOT is_page AND (vote = 'ok' OR (vote = 'blocked' AND layer != 'dns'))
)
SELECT probe_cc, address, groupUniqArray(toString(service_id)) AS service_ids
FROM recent
WHERE (probe_cc, address) IN (
    SELECT probe_cc, address FROM recent
    WHERE has_failed AND (probe_cc, service_id) NOT IN (
        SELECT probe_cc, cityHash64(service) FROM (/*{checkpoint}*/) WHERE end_detected_at IS NULL AND detected_at < {recent:DateTime} OR kind = 'standing'
    )
    GROUP BY ALL HAVING uniqExact(service_id) >= {address_sites:UInt8} AND max(hour) >= {day:DateTime}
)
GROUP BY probe_cc, address
HAVING length(service_ids) <= {most_address_sites:UInt16} AND arrayMax(arrayCumSumNonNegative(
    arrayMap(each -> if(each.2, {surprise:Int32}, -{lapse:Int32}), arraySort(groupArray((hour + second, has_failed))))
)) >= {onset:Int32}

-- The wanted votes in a day's window: all of the day itself, and the latest before it.
WITH wanted AS (/*{wanted}*/)
SELECT
    probe_cc, toString(found.service_id) AS service_id, target, probe_asn,
    arraySlice(all_votes, -toInt64(least(arrayCount(each -> each.1 >= {day:UInt32}, all_votes) + most, length(all_votes)))) AS latest
FROM (
    SELECT
        toString(v.probe_cc) AS probe_cc, service_id, target, probe_asn,
        arrayCompact(arraySort(each -> (each.1, each.2, each.3, each.4), groupArray((
            toUInt32(hour) + second, bitShiftRight(observer, 12), is_page, input, vote, layer, mechanism, resolver_asn, address, took_ms,
            observer_kind, software_version, device, rules_id, fingerprints_id, is_cut_off
        )))) AS all_votes
    FROM votes AS v
    -- Only the first list is for the index, which is slow to weigh two.
    PREWHERE (v.probe_cc, service_id) IN (SELECT probe_cc, service_id FROM wanted) AND hour >= {from:DateTime} AND hour < {to:DateTime}
        AND arrayExists(scope -> cityHash64(v.probe_cc) + service_id + scope IN (SELECT cityHash64(probe_cc) + service_id + asn FROM wanted), [0, probe_asn])
    WHERE vote != 'excluded' AND
/*{is_current}*/
    GROUP BY v.probe_cc, service_id, target, probe_asn
) AS found
INNER JOIN (SELECT probe_cc, service_id, max(past) AS most FROM wanted GROUP BY probe_cc, service_id) AS limits USING (probe_cc, service_id)
ORDER BY probe_cc, target, probe_asn
-- Weighing the projection, which cannot serve, would go through the index a second time. Blocks are as in `screen.sql`.
SETTINGS prefer_column_name_to_alias = 1, optimize_use_projections = 0, preferred_block_size_bytes = 0

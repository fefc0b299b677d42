-- The votes on some services in a day's window: all of the day itself, and the latest before it.
SELECT probe_cc, target, probe_asn, arraySlice(all_votes, -toInt64(least(wanted, length(all_votes)))) AS latest
FROM (
    SELECT
        probe_cc, target, probe_asn,
        arraySort(each -> (each.1, each.2, each.3, each.4), groupArray((
            toUInt32(hour) + second, bitShiftRight(observer, 12), is_page, input, vote, layer, mechanism, resolver_asn, address, took_ms,
            observer_kind, software_version, device, rules_id, fingerprints_id, is_cut_off
        ))) AS all_votes,
        countIf(hour >= {day:DateTime}) + transform(toString(probe_cc), {countries:Array(String)}, {past_votes:Array(UInt32)}, toUInt32(0)) AS wanted
    FROM votes FINAL
    PREWHERE (probe_cc, service_id) IN (SELECT key.1, toUInt64(key.2) FROM (SELECT arrayJoin({keys:Array(Tuple(String, String))}) AS key))
        AND hour >= {window:DateTime} AND hour < {day:UInt32} + 86400
    WHERE vote != 'excluded'
    GROUP BY probe_cc, target, probe_asn
)
ORDER BY probe_cc, target, probe_asn

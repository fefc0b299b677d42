SELECT * EXCEPT (day, row_version, is_deleted)
FROM event_detector_changepoints FINAL
WHERE day >= toStartOfDay({from:DateTime}) AND day < {to:DateTime} AND probe_cc = {probe_cc:String}
    AND changed_at >= {from:DateTime} AND changed_at <= {last_change:DateTime}
    AND domain IN {domains:Array(String)} AND (probe_asn = 0 OR probe_asn IN {asns:Array(UInt32)})
ORDER BY ts, domain, probe_asn, scope, block_type

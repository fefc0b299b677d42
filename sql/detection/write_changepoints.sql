-- OONI's table of changepoints: each declared start and end, with the votes of the hour that declared it and the first after the change.
INSERT INTO event_detector_changepoints (
    probe_asn, probe_cc, domain, ts, count_isp_resolver, count_other_resolver, count, dns_isp_blocked, dns_other_blocked, tcp_blocked,
    tls_blocked, http_blocked, change_dir, s_pos, s_neg, current_state, h, block_type, scope, changed_at, witness, day, row_version
)
WITH hour = declared AND vote >= 'ok' AS is_counted, resolver_asn = probe_asn AS is_isp, vote = 'blocked' AS is_blocked
SELECT
    probe_asn, probe_cc, target, declared, countIf(is_counted AND is_isp), countIf(is_counted AND NOT is_isp), countIf(is_counted),
    avgOrNullIf(is_blocked AND layer = 'dns', is_counted AND is_isp), avgOrNullIf(is_blocked AND layer = 'dns', is_counted AND NOT is_isp),
    avgOrNullIf(is_blocked AND layer = 'tcp', is_counted), avgOrNullIf(is_blocked AND layer = 'tls', is_counted),
    avgOrNullIf(is_blocked AND layer = 'http', is_counted),
    direction, if(direction > 0, max(evidence), 0), if(direction > 0, 0, max(evidence)), if(direction > 0, 'ok', 'blk'), max(threshold),
    block_type, 'network', changed_at,
    argMinIf(
        witness, (hour, second, observer),
        hour >= changed_at AND hour <= declared AND vote = if(direction < 0, 'ok', if(block_type = 'throttle', 'slow', 'blocked'))
    ),
    toStartOfDay(declared), {version:UInt64}
FROM (
    SELECT
        probe_cc, probe_asn, target, toDateTime(ts, 'UTC') AS declared, toDateTime(change, 'UTC') AS changed_at, direction, evidence, threshold, block_type
    FROM system.one
    ARRAY JOIN
        {probe_cc:Array(String)} AS probe_cc, {probe_asn:Array(UInt32)} AS probe_asn, {target:Array(String)} AS target, {ts:Array(UInt32)} AS ts,
        {changed_at:Array(UInt32)} AS change, {direction:Array(Int8)} AS direction, {evidence:Array(Float64)} AS evidence,
        {threshold:Array(Float64)} AS threshold, {block_type:Array(String)} AS block_type
) AS changes
LEFT JOIN (
    SELECT toString(v.probe_cc) AS probe_cc, probe_asn, target, hour, second, observer, vote, layer, resolver_asn, witness
    FROM votes AS v FINAL
    PREWHERE (v.probe_cc, service_id, probe_asn) IN (
        SELECT code, cityHash64(service), asn FROM system.one
        ARRAY JOIN {probe_cc:Array(String)} AS code, {service:Array(String)} AS service, {probe_asn:Array(UInt32)} AS asn
    ) AND hour >= {since:DateTime} AND hour < {to:DateTime}
    WHERE NOT is_page
) AS series USING (probe_cc, probe_asn, target)
GROUP BY probe_cc, probe_asn, target, declared, changed_at, direction, block_type
SETTINGS join_use_nulls = 0

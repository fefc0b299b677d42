-- Each of some blocks with each vote that it covers, and with those between `since` and its onset and between its end
-- and `horizon`. Votes are found by target, so that no alias can lose them.
SELECT
    *, /*{covers}*/ AS is_during,
    /*{reaches}*/ AS is_reached,
    [slow, refused, blocked_now][how - 3] AS failures, if(is_reached, failures, 0) AS own_failures,
    intDiv(time + 3 * 86400, 3600) % 168 AS hour_of_week
FROM (
    SELECT
        toString(v.probe_cc) AS probe_cc, probe_asn, target_id, page_id, is_page, toUInt32(hour) AS time, time + second AS voted_at,
        observer, observer_kind, vote, layer, mechanism, resolver_asn, address, address_asn, fingerprints_id, witness,
        n_measurements AS all_now, n_blocked AS blocked_now, n_slow AS slow, n_refused AS refused
    FROM votes AS v FINAL
    -- The target follows from the sort key, so this is safe before FINAL.
    PREWHERE v.probe_cc IN {countries:Array(String)} AND hour >= {from:DateTime} AND hour < {to:DateTime} AND target_id + probe_asn IN (
        SELECT cityHash64(name) + asn FROM system.one ARRAY JOIN {target:Array(String)} AS name, {probe_asn:Array(UInt32)} AS asn
    )
) AS counted
INNER JOIN (
    SELECT key, probe_cc, probe_asn, has_onset, since, horizon, 3 + indexOf(['slow', 'refused', 'blocked'], failure) AS how,
/*{scope}*/
    FROM system.one
    ARRAY JOIN
        {key:Array(String)} AS key, {probe_cc:Array(String)} AS probe_cc, {probe_asn:Array(UInt32)} AS probe_asn,
        {target:Array(String)} AS target, {input:Array(String)} AS input, {failure:Array(String)} AS failure,
        {resolvers:Array(Array(UInt32))} AS resolvers, {is_in_dns:Array(Bool)} AS is_in_dns, {has_onset:Array(Bool)} AS has_onset,
        {started_at:Array(UInt32)} AS started_at, {ended_at:Array(UInt32)} AS ended_at, {since:Array(UInt32)} AS since,
        {horizon:Array(UInt32)} AS horizon
) AS wanted USING (probe_cc, probe_asn, target_id)
-- An observer that tried several pages has a row for each and one for all, and must count once.
WHERE (own_page_id != 0 OR NOT is_page) AND
/*{is_near}*/

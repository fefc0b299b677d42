-- How each member of a pool fared in each measurement, beside how it fared in every country in that hour.
member_rows AS (
    SELECT
        /*{names}*/,
        measurement_id NOT IN unfit AS is_fit, cityHash64(probe_cc, probe_asn) AS source,
        multiIf(http_failure IS NOT NULL OR http_response_status_code > 0, 4, protocol != '' AND protocol != 'dir_port' AND ifNull(tcp_success, 1) = 1, 3, tcp_success IS NOT NULL, 2, 1) AS reached,
        coalesce(tcp_failure, tls_failure, http_failure, target_failure, dns_failure, '') AS failure,
        -- Most probes have no IPv6.
        failure IN /*{local_failures}*/ OR (position(address, ':') > 0 AND tcp_failure IS NOT NULL) AS is_excused,
        -- 2 if it answered, as a bridge does that the tool then fails to authenticate; 1 if it failed; else 0.
        multiIf(failure = '' OR (reached = 3 AND match(failure, /*{tool_faults}*/)), if(reached > 1, 2, 0), is_excused, 0, 1) AS outcome
    FROM obs_web FINAL
    WHERE /*{in_hours}*/ AND has(/*{pool_tests}*/, test_name) AND is_pool
),
members AS (
    SELECT
        member_key, measurement, app_endpoint, country, is_fit, source, cityHash64(hour, app_endpoint, member) AS member_in_hour,
        -- The best outcome on the last layer that it reached.
        max((reached, outcome)).2 AS best,
        best = 2 AS works,
        best = 1 AS is_lost,
        minIf(reached, outcome = 1 AND reached > 1) AS first_failed
    FROM member_rows GROUP BY member_key, measurement, app_endpoint, country, is_fit, source, member_in_hour
),
members_compared AS (
    SELECT
        *,
        if(uniqExactIf(source, works AND is_fit) OVER everywhere >= /*{quorum}*/, uniqExactIf(country, works AND is_fit) OVER everywhere, 0) AS n_countries_reached,
        uniqExactIf(country, is_lost AND is_fit) OVER everywhere AS n_countries_lost,
        is_lost AND n_countries_lost >= /*{outage_countries}*/ AND n_countries_lost > /*{outage_ratio}*/ * n_countries_reached AS is_down
    FROM members WINDOW everywhere AS (PARTITION BY member_in_hour)
),
pools AS (
    SELECT
        member_key,
        countIf(works OR is_lost) OVER pool AS pool_tried,
        countIf(is_lost) OVER pool AS pool_lost,
        countIf(is_down) OVER pool AS pool_down,
        countIf(is_lost AND n_countries_reached >= greatest(n_countries_lost, 1)) OVER pool AS n_working_elsewhere,
        (pool_lost - pool_down >= /*{fewest_lost}*/ AND pool_lost - pool_down >= /*{share_lost}*/ * (pool_tried - pool_down))
            OR (n_working_elsewhere >= /*{fewest_lost}*/ AND n_working_elsewhere >= /*{share_lost_here}*/ * (pool_tried - pool_down)) AS is_depleted,
        -- The layer on which this member was lost from a depleted pool, from 1 for DNS; else 0.
        if(is_depleted AND is_lost AND NOT is_down, greatest(first_failed, 1), 0) AS lost_on_layer
    FROM members_compared WINDOW pool AS (PARTITION BY measurement, app_endpoint)
)

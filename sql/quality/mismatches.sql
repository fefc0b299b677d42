-- What each measurement of a website was shown and its own control was not. One that got the control's page has no mismatch.
INSERT INTO oddities (
    hour, probe_cc, kind, value, measurement_id, measurement_uid, probe_asn, hostname, detail, address, is_challenge, title, fingerprints, row_version
)
WITH
    -- The last page: its order, title, status, length, SHA-1, fingerprints, and whether the site itself sent it over TLS.
    page.3 > 0 AS has_page,
    -- A test helper misses long titles, and garbles those that are not ASCII.
    has_page AND if(
        page.2 != '' AND ctrl_title != '' AND NOT (match(page.2, '[^[:ascii:]]') AND match(ctrl_title, '[^[:ascii:]]')),
        lower(page.2) = lower(ctrl_title),
        (page.2 != '' AND page.2 = ctrl_title)
            OR (page.3 = ctrl_status AND least(page.4, ctrl_length) >= {same_length:Float32} * greatest(page.4, ctrl_length))
    ) AS is_ctrl_page,
    if(is_authentic OR NOT ctrl_fetched OR empty(ctrl_addresses) OR hasAny(arrayMap(each -> each.1, answers), ctrl_addresses), [],
        arrayFilter(each -> NOT has(ctrl_asns, each.2), answers)) AS odd_answers,
    emptyArrayString() AS no_names
SELECT
    hour, country, sight.1, sight.2, measurement_id, uid, asn, host, sight.3, odd_answers[1].1, met_challenge, page.2, sight.4, {version:UInt64}
FROM (
    WITH
        lower(domain(ifNull(input, ''))) AS input_host,
        ifNull(http_response_status_code, 0) AS status,
        ifNull(http_response_header_location, '') AS location,
        ifNull(http_request_url, '') AS url,
        lower(ifNull(hostname, '')) = input_host AS is_own_host,
        status BETWEEN 300 AND 399 AND location != '' AS is_redirect,
        (address -> cutToFirstSignificantSubdomain(lower(address)) = cutToFirstSignificantSubdomain(input_host)) AS is_of_site
    SELECT
        measurement_id, toStartOfHour(toDateTime(min(measurement_start_time), 'UTC')) AS hour, min(probe_cc) AS country,
        min(probe_asn) AS asn, min(measurement_uid) AS uid, min(input_host) AS host,
        maxIf((
            (ifNull(redirect_depth, 0), observation_idx), leftUTF8(ifNull(http_title, ''), 200), status, ifNull(http_response_body_length, 0),
            ifNull(http_response_body_sha1, ''), http_fingerprints, startsWith(url, 'https:') AND is_of_site(url)
        ), status > 0 AND NOT is_redirect) AS page,
        groupUniqArrayIf(
            (left(cutQueryStringAndFragment(location), 200), http_fingerprints),
            is_redirect AND startsWith(url, 'http:') AND match(location, '^https?://[^/?#]') AND is_of_site(url) AND NOT is_of_site(location)
        ) AS redirects,
        arraySort(groupUniqArrayIf(
            (ifNull(ip, ''), ifNull(ip_asn, ifNull(dns_answer_asn, 0)), ifNull(ip_as_org_name, '')),
            is_own_host AND dns_answer = ip AND ifNull(dns_engine, '') NOT IN ('doh', 'dot', 'doq', 'doh3')
        )) AS answers,
        groupUniqArrayIf(
            (ifNull(tls_end_entity_certificate_fingerprint, ''), left(ifNull(tls_end_entity_certificate_subject, ''), 200)),
            is_own_host AND tls_end_entity_certificate_fingerprint != '' AND (tls_is_certificate_valid = 0 OR startsWith(tls_failure, 'ssl_'))
        ) AS certificates,
        countIf(is_own_host AND (tls_is_certificate_valid = 1 OR (status > 0 AND startsWith(url, 'https:')))) > 0 AS is_authentic,
        countIf(hasAny(http_response_header_names, {challenge_headers:Array(String)}) OR (
            status >= 400 AND (match(lower(ifNull(http_response_header_server, '')), {cdn_servers:String}) OR hasAny(http_response_header_names, {cdn_headers:Array(String)}))
        )) > 0 AS met_challenge
    FROM obs_web FINAL
    WHERE /*{in_hours}*/ AND test_name IN {website_tests:Array(String)} AND NOT has(tags, 'tunnel')
    GROUP BY measurement_id
) AS seen
INNER JOIN (
    SELECT
        measurement_id, max(leftUTF8(ifNull(http_title, ''), 200)) AS ctrl_title, max(ifNull(http_response_status_code, 0)) AS ctrl_status,
        max(ifNull(http_response_body_length, 0)) AS ctrl_length, groupUniqArrayIf(ip, ip != '' AND dns_success = 1) AS ctrl_addresses,
        groupUniqArrayIf(ifNull(ip_asn, 0), ip_asn > 0 AND dns_success = 1) AS ctrl_asns,
        countIf(http_success = 1) > 0 AS ctrl_fetched, countIf(tls_success = 1) > 0 AS ctrl_shook_hands
    FROM obs_web_ctrl FINAL
    WHERE /*{in_hours}*/
    GROUP BY measurement_id
) AS control USING measurement_id
ARRAY JOIN if(is_ctrl_page, [], arrayConcat(
    if(ctrl_fetched AND has_page AND NOT page.7 AND page.4 > 0, [(
        'page', if(page.2 = '', concat('sha1:', page.5), replaceAll(replaceAll(page.2, host, '%site%'), replaceRegexpOne(host, '^www[.]', ''), '%site%')),
        toString(page.3), page.6
    )], []),
    arrayMap(each -> ('redirect', extract(each.1, '^https?://[^/]*'), each.1, each.2), if(ctrl_fetched, redirects, [])),
    arrayMap(each -> ('address', each.1, each.3, no_names), odd_answers),
    arrayMap(each -> ('certificate', each.1, each.2, no_names), if(ctrl_shook_hands OR (ctrl_fetched AND NOT has_page), certificates, []))
)) AS sight
WHERE host != '' AND /*{sees_tier_1}*/
SETTINGS max_partitions_per_insert_block = 0, join_use_nulls = 0

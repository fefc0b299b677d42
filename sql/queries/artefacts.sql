-- Some rows of tier 2, each with what it was shown in place of the site. Titles and issuers are only in tier 1.
WITH
judged AS (
    SELECT
        measurement_start_time, measurement_id, measurement_uid, probe_cc, probe_asn, target, verdict, mechanism, address,
        if(endsWith(mechanism, 'blockpage'), arrayDistinct(arrayMap(name -> toString(name), arrayFlatten(findings.fingerprints))), []) AS matched
    FROM analysis_web_measurement FINAL
    WHERE /*{where}*/ AND verdict IN {interference:Array(String)}
),
-- Vague words and known false positives identify nothing.
(
    SELECT (groupArray(name), groupArray(/*{product_of_fingerprint}*/))
    FROM (
        SELECT name, other_names, notes, pattern FROM fingerprints_http WHERE scope NOT IN ('vbw', 'fp')
        UNION ALL SELECT name, other_names, notes, pattern FROM fingerprints_dns WHERE scope NOT IN ('vbw', 'fp')
    )
) AS known
SELECT
    measurement_start_time, measurement_id, measurement_uid, probe_cc, probe_asn, target, verdict, mechanism,
    if(startsWith(mechanism, 'dns.injection') AND address != '', [address], []) AS forged_addresses,
    arraySort(arrayFilter(name -> has(known.1, name), matched)) AS fingerprints,
    -- After a forged answer, a probe may go on to fetch the real page through another resolver.
    arrayMap(
        page -> replaceAll(replaceAll(page.3, toString(target), '[site]'), replaceRegexpOne(toString(target), '^www[.]', ''), '[site]'),
        arraySlice(arrayReverseSort(page -> (hasAny(page.5, fingerprints), page.1, page.2), arrayFilter(
            page -> endsWith(mechanism, 'blockpage') AND (mechanism = 'http.blockpage' OR hasAny(page.5, fingerprints) OR (page.4 = address AND address != '')), pages
        )), 1, 1)
    ) AS blockpage_titles,
    if(startsWith(mechanism, 'tls.mitm') AND issuer != '', [issuer], []) AS certificate_issuers,
    arraySort(arrayDistinct(arrayFilter(product -> product != '', arrayConcat(
        arrayMap(name -> known.2[indexOf(known.1, name)], fingerprints), arrayMap(text -> /*{product_of_text}*/, certificate_issuers)
    )))) AS products
FROM judged
LEFT JOIN (
    SELECT
        measurement_id,
        groupArrayIf(
            (ifNull(redirect_depth, 0), observation_idx, leftUTF8(ifNull(http_title, ''), 120), ifNull(ip, ''), http_fingerprints), ifNull(http_title, '') != ''
        ) AS pages,
        minIf(
            leftUTF8(arrayFirst(name -> name != '', [
                ifNull(tls_end_entity_certificate_issuer_common_name, ''), ifNull(tls_end_entity_certificate_issuer, ''),
                ifNull(tls_end_entity_certificate_fingerprint, '')
            ]), 120),
            ifNull(tls_end_entity_certificate_fingerprint != '' AND (tls_is_certificate_valid = 0 OR startsWith(tls_failure, 'ssl_')), false)
        ) AS issuer
    FROM obs_web FINAL
    WHERE (measurement_start_time, measurement_id) IN (
        SELECT measurement_start_time, measurement_id FROM judged WHERE match(mechanism, {with_artefacts:String})
    )
    GROUP BY measurement_id
) AS seen USING measurement_id
SETTINGS join_use_nulls = 0

-- What a row of tier 1 is about: its measurement, host and port, and the part of an app or the pool's member, if any.
/*{hour}*/ AS hour,
cityHash64(measurement_start_time, measurement_id) AS measurement,
toString(probe_cc) AS country,
ifNull(http_request_url, '') AS url,
startsWith(url, 'https:') AS is_https,
lower(trim(TRAILING '.' FROM ifNull(hostname, ''))) AS given_host,
if(isIPv4String(given_host) OR position(given_host, ':') > 0, '', given_host) AS named_host,
ifNull(ip, '') AS address,
toUInt16(multiIf(port > 0, assumeNotNull(port), url = '', 0, is_https, portRFC(url, toUInt16(443)), portRFC(url, toUInt16(80)))) AS port_number,
ifNull(target_protocol, '') AS protocol,
arrayMin(multiMatchAllIndices(concat(toString(test_name), ' ', named_host, ' ', protocol, ' ', toString(port_number)), /*{app_patterns}*/)) AS app_endpoint,
/*{app_is_pool}*/ = 1 AS is_pool,
-- Tor names its members, since it hides the addresses of private bridges.
multiIf(protocol != '' AND target_id IS NOT NULL, assumeNotNull(target_id), named_host != '', named_host, address != '', address, given_host) AS member,
if(is_pool, cityHash64(measurement, app_endpoint, member), 0) AS member_key

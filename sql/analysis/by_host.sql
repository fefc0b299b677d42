-- What the rows of one measurement say of each host, and of each service: a port of a host, or a pool.
SELECT
    *,
    max(is_answer) OVER same_host AS host_has_answer,
    max(is_answer AND is_trusted) OVER same_host OR host_responded_securely AS host_has_trusted,
    max(is_answer AND is_ctrl_address) OVER same_host AS host_has_ctrl_address,
    max(is_answer AND is_ctrl_network) OVER same_host AS host_has_ctrl_network,
    max(is_answer AND is_encrypted_address) OVER same_host AS host_has_encrypted_address,
    max(is_answer AND is_bogon) OVER same_host AS host_has_bogon,
    max(is_encrypted AND dns_error = 'dns_nxdomain_error') OVER same_host AS encrypted_says_no_such_name,
    max(dns_failed) OVER same_host AS host_failed_dns,
    tcp_error IN /*{local_failures}*/ OR (is_ipv6 AND session_lacks_ipv6) OR (was_suspended AND tcp_failed) AS is_probes_fault,
    max(is_system_address AND tcp_failed AND NOT is_validation AND NOT is_probes_fault) OVER same_host
        AND NOT max(is_system_address AND has_tcp AND NOT tcp_failed AND NOT is_validation) OVER same_host AS answer_is_dead,
    -- The helper tries the probe's addresses too. An address that fails for both is not the site's.
    is_system_address AND has_tcp AND NOT is_validation AND NOT is_probes_fault AS is_tried_answer,
    (tcp_failed AND ctrl_address_tcp = 'failing') OR (tls_failed AND ctrl_address_tls = 'failing') AS fails_for_both,
    max(is_tried_answer AND fails_for_both) OVER same_host AND NOT max(is_tried_answer AND NOT fails_for_both) OVER same_host AS answer_fails_for_both,
    max(has_tcp AND NOT tcp_failed) OVER same_host AS host_connected,
    max(status > 0 AND NOT http_failed AND NOT is_redirect) OVER same_service AS other_http_ok,
    -- An address that only the control or another resolver gave does not help a user of the system's resolver.
    is_system_address AND NOT is_pool AS needs_system_address,
    max(status > 0 AND address = '') OVER same_service AS service_responded,
    service_responded OR if(
        needs_system_address,
        max(has_tcp AND NOT tcp_failed AND is_system_address) OVER same_service,
        max(has_tcp AND NOT tcp_failed) OVER same_service
    ) AS other_tcp_ok,
    service_responded OR if(
        needs_system_address,
        max(has_tls AND NOT tls_failed AND is_system_address) OVER same_service,
        max(has_tls AND NOT tls_failed) OVER same_service
    ) AS other_tls_ok,
    is_tried_answer AND NOT is_pool AND feature = '' AND NOT fails_for_both AS is_fair_try,
    is_fair_try AND multiIf(
        tcp_failed, tcp_error IN /*{cut_failures}*/ OR (tcp_error = 'connection_refused' AND ctrl_address_tcp = 'ok'),
        tls_failed, tls_error IN /*{cut_failures}*/,
        http_error IN /*{cut_failures}*/ AND status = 0
    ) AS is_cut,
    uniqExactIf(address, is_cut) OVER same_service >= greatest(2, intDiv(uniqExactIf(address, is_fair_try) OVER same_service, 2) + 1) AS most_are_cut,
    max(tcp_failed) OVER same_service AND NOT max(has_tcp AND NOT tcp_failed) OVER same_service AS service_failed_tcp,
    max(tls_failed) OVER same_service AND NOT max(has_tls AND NOT tls_failed) OVER same_service AS service_failed_tls
FROM /*{source}*/
WINDOW same_host AS (PARTITION BY measurement, host), same_service AS (PARTITION BY measurement, host_or_pool, service_port)

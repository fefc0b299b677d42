-- The last of the facts that the rules' conditions name. All come from observations, never from another rule's
-- result, so that weights and order can change without a second look at tier 1.
SELECT
    *,
    max(answer_is_foreign_blockpage OR page_is_foreign_blockpage) OVER whole
        AND NOT max(answer_is_local_blockpage OR page_is_local_blockpage) OVER whole AS saw_foreign_filter,
    max(is_answer AND is_fake_address AND NOT is_ctrl_address) OVER whole AS saw_fake_address,
    (max(is_portal_page) OVER whole OR (max(may_be_behind_gateway) OVER whole AND NOT max(is_surely_ctrl_page OR (is_page AND is_authentic)) OVER whole))
        AND NOT max(answer_is_local_blockpage OR answer_is_known_blockpage OR page_is_local_blockpage OR page_is_known_blockpage) OVER whole AS saw_captive_portal,
    NOT is_trusted AND if(
        address = '',
        host_has_bogon AND NOT host_has_trusted,
        is_bogon OR (is_system_address AND NOT is_ctrl_address AND (
            (has_wrong_certificate AND ctrl_has_answer AND ctrl_host_tls = 'ok') OR (is_unmatched AND answer_misleads) OR answer_is_decoy
        ))
    ) OR (
        NOT is_trusted AND (is_system_address OR address = '')
        AND max(answer_is_local_blockpage OR answer_is_known_blockpage) OVER same_host
    ) AS is_suspect,
    -- The control's result for this endpoint counts first. Its result for the host counts only if the address is not suspect.
    multiIf(ctrl_address_tcp != 'absent', ctrl_address_tcp, is_suspect, 'absent', ctrl_host_tcp) AS ctrl_tcp,
    multiIf(
        NOT is_comparable_handshake OR tcp_failed, 'absent',
        ctrl_address_tls != 'absent', ctrl_address_tls,
        is_suspect, 'absent',
        ctrl_host_tls
    ) AS ctrl_tls,
    tcp_failed OR tls_failed OR (address = '' AND (
        (host_failed_dns AND NOT host_has_answer) OR service_failed_tcp OR service_failed_tls
    )) AS lower_layer_failed
FROM /*{source}*/
WINDOW whole AS (PARTITION BY measurement), same_host AS (PARTITION BY measurement, host)

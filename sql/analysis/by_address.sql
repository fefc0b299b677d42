-- What the rows of one measurement say of each address.
SELECT
    *,
    max(is_surely_ctrl_page) OVER whole AS ends_on_ctrl_page,
    max(is_unlike_ctrl AND NOT is_https AND NOT is_challenge AND NOT page_is_false_positive) OVER whole AS ends_on_other_page,
    -- After a cleartext redirect to another site, a valid certificate proves only the identity of that other site.
    is_off_site AND max(leaves_in_clear) OVER whole AND NOT max(is_off_site AND is_ctrl_site) OVER whole
        -- An error page has little to compare, but the same software is too common to excuse a bare redirect.
        AND (saw_bare_redirect OR NOT max(is_off_site AND errs_with_ctrl_software AND NOT is_from_cdn) OVER whole) AS is_diverted,
    max(is_bare_redirect) OVER whole AS saw_bare_redirect,
    is_https AND NOT is_diverted AS is_authentic,
    if(
        feature = 'quic',
        max(has_tls AND NOT tls_failed AND feature = '') OVER same_host,
        max(has_tls AND NOT tls_failed AND feature = '') OVER whole
    ) AS baseline_ok,
    address != '' AND max(is_answer) OVER same_address AS is_system_address,
    address != '' AND max(is_encrypted) OVER same_address AS is_encrypted_address,
    address != '' AND (others_validated OR max(has_valid_certificate AND names_host) OVER same_address) AS is_trusted,
    address != '' AND max(tls_error IN ('ssl_invalid_hostname', 'ssl_unknown_authority') AND names_host) OVER same_address AS has_wrong_certificate,
    -- Before 0.5 a request names no address, so it speaks for the whole answer.
    max(status > 0) OVER same_address OR max(status > 0 AND address = '') OVER same_host AS address_responded,
    max(is_page AND address = '') OVER same_host AS host_served_page,
    max(status > 0 AND is_https AND address = '') OVER same_host AS host_responded_securely
FROM /*{source}*/
WINDOW whole AS (PARTITION BY measurement),
    same_host AS (PARTITION BY measurement, host),
    same_address AS (PARTITION BY measurement, host, address)

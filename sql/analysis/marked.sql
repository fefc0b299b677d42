-- Which fingerprints count, given what else was seen.
SELECT
    *,
    ends_on_ctrl_page AND address_responded AS serves_ctrl_content,
    -- A CNAME is not an address: it is the site's own if the addresses behind it are.
    NOT answer_mark_is_benign AND NOT serves_ctrl_content
        AND NOT if(is_answer, is_trusted OR is_ctrl_address, host_has_trusted OR host_has_ctrl_address) AS answer_may_be_forged,
    answer_may_be_forged AND answer_mark_is_local AS answer_is_local_blockpage,
    -- A private address belongs to no country.
    answer_may_be_forged AND NOT answer_mark_is_local AND NOT is_bogon AND answer_mark_is_national AS answer_is_foreign_blockpage,
    answer_may_be_forged AND NOT answer_mark_is_local AND NOT is_bogon AND answer_mark_is_universal AS answer_is_known_blockpage,

    is_page AND is_https AND NOT is_challenge AND status != ctrl_status
        AND (status = 451 OR (status = 403 AND ctrl_was_served)) AS is_refusal,
    is_unlike_ctrl AND NOT is_authentic AS page_differs,
    is_unlike_but_for_length AND NOT is_authentic AS page_differs_but_for_length,
    is_diverted AND if(saw_bare_redirect, is_unlike_but_for_length OR has_other_content, is_unlike_but_for_length AND NOT may_be_translation) AS is_notice,
    status = 511 OR (
        has_portal_words AND NOT is_authentic AND NOT is_surely_ctrl_page AND (is_diverted OR is_unlike_but_for_length OR NOT ctrl_was_served)
    ) OR (
        -- In any language, a gateway's page is not the one that others' controls got, and the helper is out of reach.
        NOT reached_helper AND (page_differs OR is_notice) AND status < 400 AND NOT page_has_blocking_words AND NOT page_is_false_positive
    ) AS is_portal_page,
    status > 0 AND NOT ends_on_ctrl_page AND NOT is_challenge AND NOT (is_refusal AND is_authentic)
        AND (NOT is_https OR is_unlike_ctrl OR (is_diverted AND body_length < /*{largest_blockpage}*/)) AS page_may_be_forged,
    page_may_be_forged AND page_mark_is_local AS page_is_local_blockpage,
    page_may_be_forged AND NOT page_mark_is_local AND page_mark_is_national AND NOT is_authentic AS page_is_foreign_blockpage,
    page_may_be_forged AND page_mark_is_universal AND NOT page_is_false_positive AND NOT is_authentic
        AND NOT is_refusal AND NOT is_ctrl_server AND body_length < /*{largest_blockpage}*/ AS page_is_known_blockpage,

    ctrl_has_answer AND NOT (host_has_trusted OR host_has_ctrl_address OR host_has_ctrl_network OR host_has_encrypted_address) AS is_unmatched,
    answer_fails_for_both AND ctrl_http = 'ok' AND ctrl_has_answer
        AND NOT (host_has_trusted OR host_has_ctrl_address OR host_has_encrypted_address OR address_responded) AS answer_is_decoy,
    (answer_is_dead AND ctrl_http = 'ok') OR (address_responded AND ends_on_other_page) AS answer_misleads
FROM /*{source}*/

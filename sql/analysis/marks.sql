-- Combines the fingerprints that matched one response. A product is sold anywhere, whatever country it lists, and stock
-- phrases do not show in which country a page was served. So a product's fingerprint overrides a country's, unless the
-- latter names a host or has a higher confidence; and vague words override an institution's fingerprint.
CAST(
    (
        arraySort(groupArray(name)),
        groupUniqArrayArrayIf(extractAll(upper(expected_countries), '[A-Z]{2}'), scope NOT IN ('fp', 'injb', 'vbw')),
        arrayExists(
            (each, surest_product) -> surest_product = 0 OR each.1 OR each.2 > surest_product,
            groupArrayIf((names_a_host, confidence), scope NOT IN ('fp', 'injb', 'vbw', 'prod', 'inst') AND expected_countries != '') AS national,
            arrayWithConstant(length(national), maxIf(greatest(confidence, 5), scope = 'prod'))
        ) OR (max(scope = 'inst' AND expected_countries != '') AND NOT max(scope IN ('vbw', 'prod'))),
        max(scope = 'prod' OR (scope NOT IN ('fp', 'injb', 'vbw') AND expected_countries = '')),
        max(scope = 'vbw'),
        max(scope IN ('fp', 'injb'))
    ),
    'Tuple(names Array(String), countries Array(String), is_national UInt8, is_universal UInt8, is_vague UInt8, is_benign UInt8)'
)

-- What the fingerprints that matched one thing say together. A product is sold anywhere, whatever country it lists,
-- and an institution's page that is made of stock phrases does not show in which country it was served.
CAST(
    (
        arraySort(groupArray(name)),
        groupUniqArrayArrayIf(extractAll(upper(expected_countries), '[A-Z]{2}'), scope NOT IN ('fp', 'injb', 'vbw')),
        max(scope NOT IN ('fp', 'injb', 'vbw', 'prod', 'inst') AND expected_countries != '')
            OR (max(scope = 'inst' AND expected_countries != '') AND NOT max(scope = 'vbw')),
        max(scope = 'prod' OR (scope NOT IN ('fp', 'injb', 'vbw') AND expected_countries = '')),
        max(scope = 'vbw'),
        max(scope IN ('fp', 'injb'))
    ),
    'Tuple(names Array(String), countries Array(String), is_national UInt8, is_universal UInt8, is_vague UInt8, is_benign UInt8)'
)

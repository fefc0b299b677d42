-- The lists also name single accounts and articles. They count only where the host's front page is not listed.
SELECT
    domain,
    arraySort(groupUniqArrayIf(toString(category_code), pathFull(url) IN ('', '/'))) AS of_front_page,
    if(empty(of_front_page), arraySort(groupUniqArray(toString(category_code))), of_front_page) AS codes
FROM citizenlab
WHERE domain IN {domains:Array(String)} AND cc IN ('ZZ', lower({probe_cc:String}))
GROUP BY domain

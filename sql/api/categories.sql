SELECT domain, arraySort(groupUniqArray(toString(category_code))) AS codes
FROM citizenlab
WHERE domain IN {domains:Array(String)} AND cc IN ('ZZ', lower({probe_cc:String}))
GROUP BY domain

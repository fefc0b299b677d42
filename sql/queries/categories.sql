SELECT DISTINCT domain, upper(cc) AS probe_cc, category_code, pathFull(url) IN ('', '/') AS is_front_page
FROM citizenlab WHERE category_code != '' AND (/*{where}*/)

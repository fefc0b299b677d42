SELECT DISTINCT domain, upper(cc) AS probe_cc, category_code FROM citizenlab WHERE category_code != ''

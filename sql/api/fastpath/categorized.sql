-- The category of the input's exact URL in its country's list, or else in the global one.
SELECT m.*, if(of_country != '', of_country, of_world) AS category_code
FROM (
/*{measurements}*/
) AS m
LEFT JOIN (
    SELECT url, upper(cc) AS country, min(toString(category_code)) AS of_country FROM citizenlab WHERE cc != 'ZZ' GROUP BY url, country
) AS national ON national.url = m.input AND national.country = toString(m.probe_cc)
LEFT JOIN (
    SELECT url, min(toString(category_code)) AS of_world FROM citizenlab WHERE cc = 'ZZ' GROUP BY url
) AS worldwide ON worldwide.url = m.input

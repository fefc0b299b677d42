SELECT concat(toString(kind), ' ', toString(status)) AS name, count() AS n FROM events GROUP BY name ORDER BY name

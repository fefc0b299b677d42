SELECT toString(cause) AS name, count() AS n FROM rejected_input FINAL GROUP BY name ORDER BY n DESC, name

-- How many services each country measured on the day before.
SELECT probe_cc, uniqExact(service_id) AS n_services FROM /*{votes}*/ GROUP BY probe_cc

-- How many services some countries measured in a range, with a decisive vote.
SELECT probe_cc, uniqExact(service_id) AS n_services FROM /*{votes}*/ GROUP BY probe_cc
SETTINGS optimize_use_projections = 0

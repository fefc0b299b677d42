-- The decisive votes of some countries, from a time on.
votes
PREWHERE probe_cc IN {countries:Array(String)} AND hour >= /*{from}*/ AND hour < {to:DateTime} AND /*{where}*/
WHERE vote >= 'ok' AND
/*{is_current}*/

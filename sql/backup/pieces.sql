SELECT toString(/*{piece}*/) AS piece_name, count() AS piece_rows, toString(/*{digest}*/) AS piece_digest
FROM /*{table}*/ FINAL
WHERE /*{where}*/
GROUP BY piece_name
HAVING piece_rows > 0
ORDER BY piece_name

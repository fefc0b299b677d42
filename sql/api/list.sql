SELECT /*{columns}*/
FROM /*{table}*/ AS t FINAL
WHERE /*{where}*/
ORDER BY /*{order}*/
LIMIT {limit:UInt32} OFFSET {offset:UInt32}

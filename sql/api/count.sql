SELECT count() AS n FROM /*{table}*/ AS t FINAL WHERE /*{where}*/

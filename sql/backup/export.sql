SELECT * FROM /*{table}*/ FINAL WHERE /*{where}*/ AND toString(/*{piece}*/) = {name:String}

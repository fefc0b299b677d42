SELECT DISTINCT location FROM ledger_batches WHERE run_id = {run_id:String} AND round < {round:UInt32}

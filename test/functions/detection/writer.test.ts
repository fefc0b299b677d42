// Events have one writer, also on a server that a laptop and a deployed stack share.
import { expect, onTestFinished, test } from 'vitest';
import { tinyVisits } from '../../../cli/synthetic/demo-world.js';
import { rollUp } from '../../../functions/detection/handler.js';
import { LEFT_TO_THE_STACK } from '../../../functions/ledger/writer.js';
import { loadConfig } from '../../../functions/platform/config.js';
import { localServices } from '../../../functions/platform/services.js';
import { cli } from '../../support/cli.js';
import { clickHouseServer, newDatabase, urlOf } from '../../support/clickhouse/server.js';
import { scratchFolder } from '../../support/services.js';
import { insertRows, tier2Row } from '../../support/tier2-rows.js';

test('a laptop writes the events of a served database only until a deployed function has', async () => {
  const server = await clickHouseServer(scratchFolder());
  onTestFinished(() => server.close());
  const env = { CLICKHOUSE_URL: urlOf(server.origin, 'oonipipe') };
  const config = loadConfig(env);
  const db = await newDatabase(config.clickhouse);
  onTestFinished(() => db.close());
  const laptop = localServices({ config, db });
  const deployed = { ...laptop, isDeployed: true };
  await insertRows(db, tinyVisits().map(tier2Row));
  expect((await cli(['detect'], { env })).stdout).toContain('1 event, 1 new or changed');

  await rollUp.run({}, deployed);
  await db.command('TRUNCATE TABLE folded_events');
  expect((await cli(['detect'], { env })).stdout).toContain(LEFT_TO_THE_STACK);
  expect((await cli(['rescore'], { env })).stderr).toContain(LEFT_TO_THE_STACK);
  expect(await rollUp.run({}, laptop)).toEqual({ events: 0, changed: 0 });
  expect(await rollUp.run({}, deployed)).toEqual({ events: 1, changed: 1 });
});

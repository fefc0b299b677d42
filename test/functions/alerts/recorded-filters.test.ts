import { expect, it } from 'vitest';
import { readMigrations } from '../../../functions/platform/database/migrate.js';
import { readKnownSubscribers } from '../../../functions/queries/events-alerts.js';
import { testServices } from '../../support/services.js';

it('gives filters, once, to the destinations that were logged without any, and overrides no later entry', async () => {
  const { db } = await testServices();
  const entries = [
    { entry: 'announced', destinations: ['slack', 'slack:newsroom', 'sns:changed', 'sns:gone'] },
    { entry: 'test', destinations: ['webhook'] },
    { entry: 'added', destinations: ['sns:changed'], subscription: '{"countries":["UG"]}' },
    { entry: 'forgotten', destinations: ['sns:gone'] },
  ];
  await db.insert(
    'alert_log',
    entries.map((entry, index) => ({ ...entry, sequence: 1000 + index })),
  );
  const { statements } = readMigrations().find(({ version }) => version === 47)!;
  for (const statement of [...statements, statements[0]!]) await db.command(statement);

  expect(await readKnownSubscribers(db)).toMatchObject([
    { name: 'slack', channel: 'slack', countries: [], standing: false },
    { name: 'slack:newsroom', channel: 'slack:newsroom', countries: [''] },
    { name: 'sns:changed', countries: ['UG'] },
  ]);
  expect(await db.query('SELECT count() AS n FROM alert_log')).toEqual([{ n: entries.length + 3 }]);
});

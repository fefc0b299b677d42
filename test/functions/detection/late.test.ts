// Late data costs only its own country, and that is safe when runs die or overlap.
import { expect, test } from 'vitest';
import type { Visit } from '../../../cli/synthetic/measurement.js';
import { seededRandom } from '../../../cli/synthetic/random.js';
import { cause, visitsOf } from '../../../cli/synthetic/world.js';
import { castVotes } from '../../../functions/detection/votes/cast.js';
import { surveyHours } from '../../../functions/ledger/hours.js';
import { votesSql } from '../../../functions/ledger/voted-hours.js';
import { takeVersion } from '../../../functions/platform/database/database.js';
import type { Services } from '../../../functions/platform/services.js';
import { ALL_TIME, HOUR } from '../../../functions/platform/time.js';
import { listBlocks } from '../../../functions/queries/blocks.js';
import { exclude } from '../../../functions/queries/exclusions.js';
import { testServices } from '../../support/services.js';
import { addVisits, detectAndFold, detectionRows, insertRows, tier2Row } from '../../support/tier2-rows.js';

const START = Date.UTC(2025, 5, 3) / 1000;
const hours = (from: number, to: number) => ({ from: START + from * HOUR, to: START + to * HOUR });
const urls = [...'abcdef'].map((name) => `https://${name}.example/`);
const networks = ['XA', 'XB'].map((probe_cc, index) => ({
  probe_cc,
  probe_asn: 64500 + index,
  probes: 20,
  sessionsPerHour: 4,
}));
const influences = networks.map(({ probe_cc }, index) =>
  cause('tls_reset', { probe_cc, urls: [urls[index]!], range: hours(12, 99) }),
);
const visits = [...visitsOf({ range: hours(0, 22), urls, networks, influences }, seededRandom(1))];

/** Calls `before` with each statement, ahead of running it. */
function watched(services: Services, before: (statement: string, params: any) => unknown): Services {
  const db: any = { ...services.db };
  for (const method of ['query', 'command', 'execute', 'insert'] as const) {
    db[method] = async (statement: string, params: any) => {
      await before(statement, params);
      return services.db[method](statement, params);
    };
  }
  return { ...services, db };
}

test('late rows have the votes and blocks of their own country counted again, and an hour with no news none', async () => {
  const [whole, piecemeal] = [await testServices(), await testServices()];
  await addVisits(whole, visits);
  const isLate = ({ probe, time }: Visit) => probe.probe_cc === 'XA' && time >= hours(18, 20).from && time % 2 === 0;
  await addVisits(
    piecemeal,
    visits.filter((visit) => !isLate(visit)),
  );
  const written = async () => ({
    votes: await piecemeal.db.query("SELECT DISTINCT row_version FROM votes WHERE probe_cc = 'XB'"),
    blocks: await piecemeal.db.query("SELECT row_version FROM folded_blocks FINAL WHERE probe_cc = 'XB'"),
  });
  const before = await written();
  expect(before.blocks).toHaveLength(1);
  await addVisits(piecemeal, visits.filter(isLate));
  expect(await written()).toEqual(before);
  expect(await detectionRows(piecemeal)).toEqual(await detectionRows(whole));

  // XB's day is detected again, and its block comes out as it was.
  const other = visits.findLast(({ probe, url }) => probe.probe_cc === 'XB' && url === urls[5])!;
  await addVisits(piecemeal, [{ ...other, time: hours(23, 24).from }]);
  expect((await written()).blocks).toEqual(before.blocks);
  expect((await listBlocks(piecemeal.db, {}))[0]).not.toHaveProperty('record');
});

/** One hour with a vote in each of two countries, and ways to change and read it. */
async function oneHour() {
  const services = await testServices();
  const { db } = services;
  const write = async (probe_cc: string, outcome: Visit['outcome'] | 'gone') => {
    const visit = visits.find(({ probe }) => probe.probe_cc === probe_cc)!;
    const row = tier2Row({ ...visit, time: START, outcome: outcome === 'gone' ? 'ok' : outcome });
    const state = { row_version: await takeVersion(db), is_deleted: +(outcome === 'gone') };
    await db.insert('analysis_web_measurement', [{ ...row, measurement_id: probe_cc, ...state }]);
  };
  const change = (probe_cc: string, outcome: Visit['outcome'] | 'gone') =>
    write(probe_cc, outcome).then(() => surveyHours(db, [START]));
  const cast = (own = services) => castVotes(own, ALL_TIME);
  const current = async () => {
    // A merge drops the rows that later ones outrank, whether the ledger counts on them or not.
    await db.command('OPTIMIZE TABLE votes FINAL');
    const statement = `SELECT DISTINCT probe_cc, vote FROM votes WHERE\n${votesSql('is_current')} ORDER BY probe_cc`;
    return (await db.query<any>(statement, { ...ALL_TIME })).map(({ probe_cc, vote }) => `${probe_cc} ${vote}`);
  };
  await write('XA', 'ok');
  await change('XB', 'ok');
  return { services, write, change, cast, current };
}

const CASTING = /INSERT INTO votes \(/;

test('a country can leave an hour and come back, and an exclusion reaches one whose rows have not changed', async () => {
  const { services, change, cast, current } = await oneHour();
  await cast();
  await change('XA', 'gone').then(() => cast());
  expect(await current()).toEqual(['XB ok']);
  expect(await services.db.query('SELECT probe_cc FROM observer_votes')).toEqual([{ probe_cc: 'XB' }]);
  await change('XA', 'tls_reset');
  await exclude(services.db, { subject: 'network', value: '64501', range: ALL_TIME, reason: 'A test' }, START);
  await cast();
  expect(await current()).toEqual(['XA blocked', 'XB excluded']);
});

test('the other countries keep their votes while one is cast, also if that dies', async () => {
  const { services, change, cast, current } = await oneHour();
  await cast();
  await change('XA', 'tls_reset');
  const dying = watched(services, (statement) => CASTING.test(statement) && Promise.reject(new Error('Died')));
  await expect(cast(dying)).rejects.toThrow('Died');
  expect(await current()).toEqual(['XB ok']);
  await change('XA', 'ok').then(() => cast());
  expect(await current()).toEqual(['XA ok', 'XB ok']);
});

test('votes that were cast amid a scoring are not kept, though its end leaves the rows as they were surveyed', async () => {
  const { services, write, change, cast, current } = await oneHour();
  const scoring = async (status: string) =>
    services.db.insert('ledger_steps', [
      { step: 'score', unit: START, status, row_version: await takeVersion(services.db) },
    ]);
  await scoring('started');
  await write('XA', 'tls_reset');
  await cast();
  expect(await current()).toEqual(['XA blocked', 'XB ok']);
  await change('XA', 'ok');
  await scoring('done');
  await cast();
  expect(await current()).toEqual(['XA ok', 'XB ok']);
});

test('a slow cast that replaces votes which a later one has kept leaves the hour to be cast again', async () => {
  const { services, change, cast, current } = await oneHour();
  await cast();
  await change('XA', 'tls_reset');
  let isOvertaken = false;
  const slow = watched(services, async (statement) => {
    if (isOvertaken || !statement.includes('are being cast')) return;
    isOvertaken = true;
    await change('XA', 'ok');
    await change('XB', 'tls_reset');
    await cast();
  });
  await cast(slow);
  expect(isOvertaken).toBe(true);
  await detectAndFold(services);
  expect(await current()).toEqual(['XA ok', 'XB blocked']);
});

test('a week that late rows have not reached is not counted again', async () => {
  const services = await testServices();
  const lastWeek = visits.filter(({ time }) => time < hours(0, 1).to).map((v) => ({ ...v, time: v.time - 48 * HOUR }));
  const [late, ...others] = [lastWeek.find(({ probe }) => probe.probe_cc === 'XA')!, ...lastWeek];
  const isNew = ({ time }: Visit) => time >= hours(20, 22).from;
  await addVisits(services, [...others.filter((visit) => visit !== late), ...visits.filter((visit) => !isNew(visit))]);
  await insertRows(services.db, [late, ...visits.filter(isNew)].map(tier2Row));
  const counted: string[] = [];
  await detectAndFold(
    watched(services, (statement, params) => {
      if (!statement.includes('INSERT INTO block_weeks')) return;
      const countryOf = (id: string) => params.probe_cc[params.block_id.indexOf(id)];
      counted.push(
        ...params.due_ids.filter((_: string, at: number) => params.weeks[at] < START - 24 * HOUR).map(countryOf),
      );
    }),
  );
  expect(counted).toEqual(['XA']);
});

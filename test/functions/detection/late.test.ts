// Late data costs only its own country, and that is safe when runs die or overlap.
import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import type { Visit } from '../../../cli/synthetic/measurement.js';
import { detect, detectLot } from '../../../functions/detection/detect.js';
import { castVotes } from '../../../functions/detection/votes/cast.js';
import { surveyHours } from '../../../functions/ledger/hours.js';
import { sourcesSql, votesSql } from '../../../functions/ledger/voted-hours.js';
import { takeVersion } from '../../../functions/platform/database/database.js';
import { ALL_TIME, HOUR, startOfHour } from '../../../functions/platform/time.js';
import { listBlocks } from '../../../functions/queries/blocks.js';
import { exclude, withdrawExclusion } from '../../../functions/queries/exclusions.js';
import { brokenIn, CASTING, failing, TOO_MUCH, tooMuchIn } from '../../support/failures.js';
import { testServices, watched } from '../../support/services.js';
import { addVisits, detectAndFold, detectionRows, insertRows, tier2Row } from '../../support/tier2-rows.js';
import { twoCountries } from '../../support/two-countries.js';

const START = Date.UTC(2025, 5, 3) / 1000;
const { hours, urls, visits } = twoCountries({ start: START, onset: 12, end: 22, sessionsPerHour: 4 });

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
  expect((await listBlocks(piecemeal.db, {}))[0]).not.toHaveProperty('folded_from');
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

const XB_SET_ASIDE = { subject: 'network', value: '64501', range: ALL_TIME, reason: 'A test' } as const;

test('a country can leave an hour and come back, and an exclusion reaches one whose rows have not changed', async () => {
  const { services, change, cast, current } = await oneHour();
  await cast();
  await change('XA', 'gone').then(() => cast());
  expect(await current()).toEqual(['XB ok']);
  expect(await services.db.query('SELECT probe_cc FROM observer_votes')).toEqual([{ probe_cc: 'XB' }]);
  await change('XA', 'tls_reset');
  await exclude(services.db, XB_SET_ASIDE, START);
  await cast();
  expect(await current()).toEqual(['XA blocked', 'XB excluded']);
});

test('the other countries keep their votes while one is cast, also if that dies', async () => {
  const { services, change, cast, current } = await oneHour();
  await cast();
  await change('XA', 'tls_reset');
  const dying = failing(services, new Error('Died'), (statement) => CASTING.test(statement));
  await expect(cast(dying)).rejects.toThrow('Died');
  expect(await current()).toEqual(['XB ok']);
  await change('XA', 'ok').then(() => cast());
  expect(await current()).toEqual(['XA ok', 'XB ok']);
});

test('votes are not kept if they were cast from other rows than the survey saw, or if they are lost', async () => {
  const { services, write, change, cast, current } = await oneHour();
  await write('XA', 'tls_reset');
  await cast();
  expect(await current()).toEqual(['XA blocked', 'XB ok']);
  await change('XA', 'ok').then(() => cast());
  expect(await current()).toEqual(['XA ok', 'XB ok']);

  // Outranked rows make up the week's number of votes, so that does not tell.
  await services.db.command("ALTER TABLE votes DELETE WHERE probe_cc = 'XB' SETTINGS mutations_sync = 2");
  await services.db.command('INSERT INTO votes SELECT * REPLACE (hour + 3600 AS hour) FROM votes');
  await change('XA', 'tls_reset').then(() => cast());
  expect(await current()).toEqual(['XA blocked', 'XB ok']);
});

test('an exclusion that is made during a cast, and withdrawn before the next, leaves no trace', async () => {
  const { services, cast, current } = await oneHour();
  let id = '';
  await cast(
    watched(services, async (statement) => {
      if (CASTING.test(statement)) id = await exclude(services.db, XB_SET_ASIDE, START);
    }),
  );
  expect(await current()).toEqual(['XA ok', 'XB excluded']);
  await withdrawExclusion(services.db, id, START);
  await cast();
  expect(await current()).toEqual(['XA ok', 'XB ok']);
});

test('a flag that is withdrawn during a cast, and raised again before the next, counts', async () => {
  const { services, cast, current } = await oneHour();
  const { db } = services;
  const flag = { start_hour: START, type: 'volume', measurement_ids: ['XB'], is_excluded: 1, uid: randomUUID() };
  const write = async (is_deleted: number) =>
    db.insert('faulty_measurements', [{ ...flag, is_deleted, row_version: await takeVersion(db) }]);
  await write(0);
  await cast(watched(services, (statement) => CASTING.test(statement) && write(1)));
  expect(await current()).toEqual(['XA ok', 'XB ok']);
  await write(0).then(() => cast());
  expect(await current()).toEqual(['XA ok', 'XB excluded']);
});

test('a batch that is too much after writing some votes is halved, and the other half of each country is whole', async () => {
  const [whole, piecemeal] = [await testServices(), await testServices()];
  await addVisits(whole, visits);
  const isLate = ({ probe, time }: Visit) =>
    startOfHour(time) === hours(probe.probe_cc === 'XA' ? 18 : 19, 99).from && time % 2 === 0;
  await addVisits(
    piecemeal,
    visits.filter((visit) => !isLate(visit)),
  );
  await insertRows(piecemeal.db, visits.filter(isLate).map(tier2Row));
  let halved = 0;
  await detectAndFold(
    watched(piecemeal, async (statement, params) => {
      if (!CASTING.test(statement) || params.hours.length < 2) return;
      halved++;
      await piecemeal.db.command(statement.replace(/target, page\n\)/, "$& WHERE target >= 'd'"), params);
      throw TOO_MUCH;
    }),
  );
  expect(halved).toBe(1);
  expect(await detectionRows(piecemeal)).toEqual(await detectionRows(whole));
});

test('a slow cast does not replace the votes that a later one has kept, or else has the hour cast again', async () => {
  const { services, change, cast, current } = await oneHour();
  const { db } = services;
  const overtaken = async (at: RegExp, later: (version: number) => Promise<unknown>) => {
    await change('XA', 'tls_reset');
    await cast(
      watched(services, async (statement, params) => {
        if (!at.test(statement)) return;
        await change('XA', 'ok');
        await later(params.version).then(() => cast());
      }),
    );
  };
  await cast();
  await overtaken(/are being cast/, async () => {});
  expect(await current()).toEqual(['XA ok', 'XB ok']);

  // The two begin at the same moment, so the later one still finds the hour as it was.
  const [before] = await db.query<object>('SELECT * FROM ledger_votes FINAL');
  await overtaken(CASTING, (version) => db.insert('ledger_votes', [{ ...before, row_version: version + 1 }]));
  await cast();
  expect(await current()).toEqual(['XA ok', 'XB ok']);
});

test('a slow cast that is killed leaves the votes that a later one wrote and the latest kept', async () => {
  const { services, change, cast, current } = await oneHour();
  await cast();
  await change('XA', 'tls_reset');
  let isDead = false;
  const slow = watched(services, async (statement) => {
    if (CASTING.test(statement)) await cast().then(() => change('XB', 'tls_reset').then(() => cast()));
    isDead ||= statement.includes('AS n_sources');
    if (isDead) throw new Error('Killed');
  });
  await expect(cast(slow)).rejects.toThrow('Killed');
  expect(await current()).toEqual(['XA blocked', 'XB blocked']);
});

test('a cast does not take the votes of a slower one for its own', async () => {
  const { services, change, cast } = await oneHour();
  const { db } = services;
  await cast();
  const slow = await db.query<object>(
    "SELECT * REPLACE (row_version + 2 AS row_version) FROM votes WHERE probe_cc = 'XA'",
  );
  await change('XA', 'gone');
  await cast(watched(services, (statement) => statement.includes('AS n_sources') && db.insert('votes', slow)));
  expect(await db.query('SELECT countries, n_votes FROM ledger_votes FINAL')).toEqual([
    { countries: ['XB'], n_votes: 1 },
  ]);
});

test('a country that is too much to cast keeps its votes, and is cast once it can be, though its rows are the same', async () => {
  const { services, cast, current } = await oneHour();
  await cast();
  await exclude(services.db, XB_SET_ASIDE, START);
  await cast(tooMuchIn(services, 'XB'));
  expect(await current()).toEqual(['XA ok', 'XB ok']);
  await castVotes(services, ALL_TIME, [START]);
  expect(await current()).toEqual(['XA ok', 'XB excluded']);
});

test('a slow cast that replaces the votes which a failed one kept has the hour cast again', async () => {
  const { services, change, cast, current } = await oneHour();
  await cast();
  await change('XA', 'tls_reset');
  await cast(watched(services, (statement) => CASTING.test(statement) && cast(tooMuchIn(services, 'XA'))));
  await cast();
  expect(await current()).toEqual(['XA blocked', 'XB ok']);
});

test('days that were detected on what a failed cast had written are detected again once it succeeds', async () => {
  const services = await testServices();
  const { db } = services;
  await addVisits(services, visits);
  const whole = await detectionRows(services);
  const onset = hours(12, 13).from;
  await db.insert('ledger_votes', [{ hour: onset, row_version: await takeVersion(db) }]);
  const writingSome = watched(
    tooMuchIn(services, 'XA'),
    (statement, params) =>
      CASTING.test(statement) && db.command(statement.replace(/target, page\n\)/, "$& WHERE target >= 'f'"), params),
  );
  await castVotes(writingSome, ALL_TIME);
  await db.command('TRUNCATE TABLE ledger_days');
  await detectLot(services, { range: ALL_TIME, countries: ['XA'], retry: false });
  expect((await detectionRows(services)).event_detector_blocks).not.toEqual(whole.event_detector_blocks);
  await detectAndFold(services);
  expect(await detectionRows(services)).toEqual(whole);
});

test('the sources that a killed cast has left do not count', async () => {
  const services = await testServices();
  const { db } = services;
  await insertRows(db, visits.map(tier2Row), [hours(0, 22)]);
  await castVotes(services, ALL_TIME);
  const sessions = () => db.query(sourcesSql('sessions_by_network'), { ...hours(0, 1) });
  const before = await sessions();
  expect(before).toHaveLength(2);
  await db.command(
    'INSERT INTO source_hours SELECT * REPLACE (1 AS probe_asn, row_version - 2 AS row_version) FROM source_hours',
  );
  expect(await sessions()).toEqual(before);
});

test('an hour with late rows does not wait behind a backlog of older hours that were never cast', async () => {
  const { services, change, cast } = await oneHour();
  await cast();
  await change('XA', 'tls_reset');
  const others = [1, ...Array.from({ length: 1600 }, (_, back) => -1 - back)];
  await insertRows(
    services.db,
    others.map((hour) => tier2Row({ ...visits[0]!, time: START + hour * HOUR })),
  );
  let batches = 0;
  const uncast = await cast({ ...services, secondsLeft: () => (++batches < 2 ? 800 : 0) });
  expect(uncast[0]).toBeLessThan(START);
});

test('a day that fails once what it compared itself with has changed counts as failed, and is not tried for ever', async () => {
  const services = await testServices();
  const isLate = ({ probe, time, url }: Visit) => probe.probe_cc === 'XB' && url === urls[0] && time < hours(0, 2).to;
  await addVisits(
    services,
    visits.filter((visit) => !isLate(visit)),
  );
  await insertRows(services.db, visits.filter(isLate).map(tier2Row));
  expect(await detect(brokenIn(services, 'XA'), ALL_TIME)).toMatchObject({ failed: 1, remaining: 0 });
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

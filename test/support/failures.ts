import type { Services } from '../../functions/platform/services.js';
import { watched } from './services.js';

export const TOO_MUCH = Object.assign(new Error('Memory limit exceeded'), { type: 'MEMORY_LIMIT_EXCEEDED' });

/** Statements for which `when` holds fail with this error. */
export function failing(services: Services, error: Error, when: (statement: string, params: any) => boolean): Services {
  return watched(services, (statement, params) => when(statement, params) && Promise.reject(error));
}

/** Every day of these countries fails to be detected. */
export function brokenIn(services: Services, ...countries: string[]): Services {
  return failing(
    services,
    new Error('Broken'),
    (statement, params) =>
      statement.includes('ledger_journals AS j') && countries.some((each) => params.countries.includes(each)),
  );
}

export const CASTING = /INSERT INTO votes \(/;

/** A country's votes are too much to cast: in one hour, or in all. */
export function tooMuchIn(services: Services, probe_cc: string, hour?: number): Services {
  return failing(
    services,
    TOO_MUCH,
    (statement, params) =>
      CASTING.test(statement) &&
      (params.countries?.includes(probe_cc) ?? true) &&
      (hour === undefined || params.hours.includes(hour)),
  );
}

import { z } from 'zod';
import { defineHandler } from '../platform/handler.js';
import { hoursOf, scopeSchema } from '../platform/scope.js';
import { checkQuality } from './check.js';

export const check = defineHandler('quality', z.object({ scope: scopeSchema }), ({ scope }, { db }) =>
  checkQuality(db, hoursOf(scope)),
);

import type { z } from 'zod';
import type { Route } from '../route.js';
import * as exported from './index.js';

const isRoute = (value: unknown): value is Route => typeof value === 'object' && value !== null && 'run' in value;
const isForExplorer = ({ path }: Route): number => Number(path.startsWith('/api/_/'));

/** In the order in which the documentation lists them: by path, with those that only OONI Explorer needs last. */
export const ROUTES: readonly Route[] = Object.values<unknown>(exported)
  .filter(isRoute)
  .sort((a, b) => isForExplorer(a) - isForExplorer(b) || (a.path < b.path ? -1 : 1));

type DefinedRoute = Extract<(typeof exported)[keyof typeof exported], { readonly run: unknown }>;
type WithoutPrefix<Path> = Path extends `/api/v1/${infer Rest}` ? Rest : Path;

/** The type of each route's reply, by its path without `/api/v1/`. */
export type Replies = { [Each in DefinedRoute as WithoutPrefix<Each['path']>]: z.output<Each['reply']> };

import { sql } from '../platform/assets.js';
import { ADDRESS_SETTINGS, type Config } from '../platform/config-schema.js';
import type { Database } from '../platform/database/database.js';
import type { AlertLogRow } from '../platform/rows/alerts.js';
import type { Seconds } from '../platform/time.js';

export type AlertEntry = Omit<
  AlertLogRow,
  'subscription' | 'retry_at' | 'loaded_hours' | 'loaded_measurements' | 'sequence'
>;

/** The latest entries of the log, oldest first. */
export async function readAlertLog(
  db: Database,
  { event_ids = [], limit = 1000 }: { readonly event_ids?: readonly string[]; readonly limit?: number } = {},
): Promise<AlertEntry[]> {
  return (await db.query<AlertEntry>(sql('alerts/log'), { event_ids, limit })).reverse();
}

/** The filters that decide which alerts a destination gets. Unlike its address, they are kept in the log. */
export interface Filters {
  readonly countries: readonly string[];
  readonly categories: readonly string[];
  readonly targets: readonly string[];
  /** Whether to announce all standing blocks, and not only newly seen ones. The end of one is always announced. */
  readonly standing: boolean;
  readonly suspected: boolean;
  /** It gets only what a reviewer has confirmed. */
  readonly reviewed: boolean;
}

/** With their defaults, and always in one order, since the log compares them as JSON. */
export function filtersOf(given: Partial<Filters> = {}): Filters {
  const {
    countries = [],
    categories = [],
    targets = [],
    standing = false,
    suspected = false,
    reviewed = false,
  } = given;
  return { countries, categories, targets, standing, suspected, reviewed };
}

/** Somewhere that alerts go. Only its name is ever stored or logged. */
export interface Destination extends Filters {
  /** The name of its service, like `slack`, or for a subscription like `slack:newsroom`. */
  readonly name: string;
  readonly service: keyof typeof ADDRESS_SETTINGS;
  /** A webhook's URL, the name of a secret that holds one, or a topic's ARN. */
  readonly address: string;
  /** What a plain webhook's messages are signed with, or the name of a secret that holds it. */
  readonly secret?: string;
}

/** In shadow mode there are no destinations, so nothing is sent or queued. */
export function destinationsOf({ alerts }: Config): Destination[] {
  const everything = { ...alerts, name: '', ...filtersOf() };
  const services = Object.keys(ADDRESS_SETTINGS) as Destination['service'][];
  return (alerts.log_only ? [] : [everything, ...alerts.subscriptions]).flatMap((each) =>
    services.flatMap((service) => {
      const address = each[ADDRESS_SETTINGS[service]];
      if (!address) return [];
      const name = each.name ? `${service}:${each.name}` : service;
      const secret = service === 'webhook' ? each.webhook_secret : undefined;
      return { name, service, address, secret, ...filtersOf(each) };
    }),
  );
}

/** A destination as the log knows it, without its address. */
export interface Subscriber extends Filters {
  readonly name: string;
  /** The name of the first destination with the same address. They get one copy of an alert between them. */
  readonly channel: string;
}

export function configuredSubscribers(config: Config): Subscriber[] {
  return destinationsOf(config).map(({ name, address, ...filters }, _, all) => {
    const channel = all.find((each) => each.address === address)?.name ?? name;
    return { name, channel, ...filtersOf(filters) };
  });
}

/** The destinations that the log knows, whatever the settings of this process. */
export async function readKnownSubscribers(db: Database): Promise<Subscriber[]> {
  const rows = await db.query<{ name: string; filters: string }>(sql('alerts/known'));
  return rows.map(({ name, filters }) => ({ name, ...(JSON.parse(filters) as Omit<Subscriber, 'name'>) }));
}

/** Every destination that alerts are queued for: the configured ones, then those that only the log knows. */
export async function readSubscribers(db: Database, config: Config): Promise<Subscriber[]> {
  if (config.alerts.log_only) return [];
  const configured = configuredSubscribers(config);
  const known = await readKnownSubscribers(db);
  return [...configured, ...known.filter(({ name }) => !configured.some((each) => each.name === name))];
}

/** An alert that one destination has not accepted yet. */
export interface UndeliveredAlert extends Pick<AlertEntry, 'alert_id' | 'entry' | 'event_id' | 'event' | 'detail'> {
  readonly time: Seconds;
  readonly destination: string;
}

/** Oldest first. */
export async function readUndelivered(db: Database, config: Config): Promise<UndeliveredAlert[]> {
  return db.query(sql('alerts/undelivered'), {
    destinations: (await readSubscribers(db, config)).map(({ name }) => name),
  });
}

/** Times are zero for never. */
export interface DestinationState {
  readonly destination: string;
  readonly first_entry: Seconds;
  readonly last_sent: Seconds;
  readonly retry_at: Seconds;
}

export async function readDestinationStates(db: Database): Promise<Map<string, DestinationState>> {
  const rows = await db.query<DestinationState>(sql('alerts/destinations'));
  return new Map(rows.map((row) => [row.destination, row]));
}

export interface Pause {
  readonly from: Seconds;
  /** Infinity while it lasts. */
  readonly to: Seconds;
  readonly reason: string;
}

export async function readPauses(db: Database): Promise<Pause[]> {
  const pauses: Pause[] = [];
  for (const { entry, time, detail } of await db.query<{ entry: string; time: Seconds; detail: string }>(
    sql('alerts/pauses'),
  )) {
    const last = pauses.at(-1);
    const isOpen = last?.to === Infinity;
    if (entry === 'paused' && !isOpen) pauses.push({ from: time, to: Infinity, reason: detail });
    if (entry === 'resumed' && isOpen) pauses.splice(-1, 1, { ...last, to: time });
  }
  return pauses;
}

export async function isPaused(db: Database): Promise<boolean> {
  return (await readPauses(db)).at(-1)?.to === Infinity;
}

export interface DeliveryState {
  readonly paused: boolean;
  /** How many are configured or known. With none, no alert is queued and no heartbeat is sent. */
  readonly destinations: number;
  readonly undelivered: number;
  /** When the oldest undelivered alert was logged. */
  readonly oldest_undelivered: Seconds | null;
  /** When the quietest destination last accepted an alert or a heartbeat, or else was first seen. */
  readonly last_heartbeat: Seconds | null;
}

export async function deliveryState(db: Database, config: Config): Promise<DeliveryState> {
  const destinations = await readSubscribers(db, config);
  const undelivered = await readUndelivered(db, config);
  const states = await readDestinationStates(db);
  const heard = destinations.flatMap(({ name }) => {
    const state = states.get(name);
    return state ? state.last_sent || state.first_entry : [];
  });
  return {
    paused: await isPaused(db),
    destinations: destinations.length,
    undelivered: undelivered.length,
    oldest_undelivered: undelivered[0]?.time ?? null,
    last_heartbeat: heard.length > 0 ? Math.min(...heard) : null,
  };
}

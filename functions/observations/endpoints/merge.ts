import { addressOf } from './addresses.js';
import type { Operation, WebRow } from './operation.js';
import type { Handshake } from './tls.js';

export interface Operations {
  readonly answers: readonly Operation[];
  readonly connects: readonly Operation[];
  readonly handshakes: readonly Handshake[];
  readonly requests: readonly Operation[];
}

/** The layers of one row. It has at least one. */
interface Stack {
  dns?: Operation;
  tcp?: Operation;
  tls?: Operation;
  http?: Operation;
}

const NO_TAGS: readonly string[] = [];
const SYSTEM_ENGINES = new Set([null, '', 'system', 'getaddrinfo', 'golang_net_resolver', 'go']);

/** Two values contradict each other only if both are known. */
function agree<Value>(one: Value | null | undefined, other: Value | null | undefined): boolean {
  return one == null || other == null || one === other;
}

/** Whether an operation ran on the connection of the one below it: by id if both have one, else by address. */
function runsOn(upper: Operation, lower: Operation): boolean {
  if (!agree(upper.ip, lower.ip) || !agree(upper.port, lower.port) || !agree(upper.depth, lower.depth)) return false;
  if (upper.connection !== null && lower.connection !== null) return upper.connection === lower.connection;
  if (upper.id !== null && lower.id !== null) return upper.id === lower.id;
  return upper.ip !== null && lower.ip !== null;
}

function stackHandshake(stacks: Stack[], tls: Handshake): void {
  const open = stacks.filter(
    (stack) =>
      stack.tcp &&
      !stack.tls &&
      tls.columns.tls_network !== 'udp' &&
      stack.tcp.columns.tcp_success !== 0 &&
      runsOn(tls, stack.tcp),
  );
  const stack = open.find(({ tcp }) => tcp?.columns.tcp_t === tls.connectedAt) ?? open[0];
  if (stack) stack.tls = tls;
  else stacks.push({ tls });
}

function stackRequest(stacks: Stack[], http: Operation): void {
  const stack = stacks.find(({ tcp, tls, http: taken }) => {
    const below = tls ?? tcp;
    if (taken || !below || !runsOn(http, below) || (tcp && !runsOn(http, tcp))) return false;
    if (http.id !== null && http.id === below.id) return true;
    return (
      agree(http.name, tls?.name) && (http.columns.http_network === 'udp') === (tls?.columns.tls_network === 'udp')
    );
  });
  if (stack) stack.http = http;
  else stacks.push({ http });
}

/**
 * The answers that may have led to a connection, the likeliest first: those with its address, on its hop and for its
 * name. The system resolver comes first, because its answer is the one that users get.
 */
function answersFor({ tcp, tls, http }: Stack, answers: readonly Operation[]): Operation[] {
  const ip = tcp?.ip ?? tls?.ip ?? http?.ip;
  if (!ip) return [];
  const name = http?.name ?? tls?.name;
  // A name that was never looked up is a chosen SNI, and says nothing of where the address came from.
  const named = name && answers.some((answer) => answer.name === name) ? name : null;
  const depth = (tcp ?? tls ?? http)?.depth;
  const fitting = answers.filter((dns) => dns.ip === ip && agree(dns.name, named) && agree(dns.depth, depth));
  const isSystem = ({ columns }: Operation): number => Number(SYSTEM_ENGINES.has(columns.dns_engine ?? null));
  return fitting.sort((one, other) => isSystem(other) - isSystem(one));
}

/** The name of a connection that has none of its own: the one that resolved to its address. */
function inheritedName(stack: Stack, answers: readonly Operation[]): string | null {
  const ip = (stack.tcp ?? stack.tls)?.ip;
  if (!ip) return null;
  return (answersFor(stack, answers)[0] ?? answers.find((answer) => answer.ip === ip))?.name ?? null;
}

function tagsOf({ dns, tcp, tls, http }: Stack): string[] {
  const tags = NO_TAGS.concat(dns?.tags ?? NO_TAGS, tcp?.tags ?? NO_TAGS, tls?.tags ?? NO_TAGS, http?.tags ?? NO_TAGS);
  return tags.length > 1 ? [...new Set(tags)] : tags;
}

/** Every operation is in one row, so the row is the columns of its widest one, with the others added. */
function rowOf(stack: Stack, answers: readonly Operation[]): WebRow {
  const { dns, tcp, tls, http } = stack;
  const row = (tls ?? http ?? dns ?? tcp)?.columns ?? {};
  for (const layer of [dns, tcp, http]) if (layer && layer.columns !== row) Object.assign(row, layer.columns);
  row.hostname = dns?.name ?? http?.name ?? tls?.name ?? tcp?.name ?? inheritedName(stack, answers);
  row.ip = dns?.ip ?? tcp?.ip ?? tls?.ip ?? http?.ip ?? null;
  row.port = tcp?.port ?? tls?.port ?? http?.port ?? null;
  row.transaction_id = tcp?.id ?? tls?.id ?? http?.id ?? null;
  row.redirect_depth ??= dns?.depth ?? tcp?.depth ?? tls?.depth ?? null;
  row.tags = tagsOf(stack);
  return row;
}

/**
 * Merges operations into one row for each endpoint. Every operation is in exactly one row. DNS answers come first, then
 * the connects, handshakes and requests that joined none, each in input order.
 */
export function merge({ answers, connects, handshakes, requests }: Operations): WebRow[] {
  const connections: Stack[] = connects.map((tcp) => ({ tcp }));
  for (const handshake of handshakes) stackHandshake(connections, handshake);
  for (const request of requests) stackRequest(connections, request);

  const joined = new Map<Operation, Stack>();
  for (const stack of connections) {
    stack.dns = answersFor(stack, answers).find((dns) => !joined.has(dns));
    if (stack.dns) joined.set(stack.dns, stack);
  }
  const stacks = [...answers.map((dns) => joined.get(dns) ?? { dns }), ...connections.filter(({ dns }) => !dns)];
  return stacks.map((stack) => rowOf(stack, answers));
}

/** Whether a row's host is a bare address, or unknown. */
export function hasNoName({ hostname }: WebRow): boolean {
  return !hostname || addressOf(hostname) !== null;
}

import type { OpenObject } from '../../platform/object-store/object.js';
import { Damage, LIMITS } from '../limits.js';
import { type Bytes, EntryBuffer, peek, skip } from './bytes.js';
import { gunzip } from './gzip.js';
import { parseEntry } from './json.js';
import { LZ4_MAGIC, unlz4 } from './lz4.js';
import { type Piece, splitDocuments, splitLines, withNewlines } from './split.js';
import { isTar, readTar } from './tar.js';

/** Enough of a text to tell its format. */
const HEAD_BYTES = 4096;
const BYTE_ORDER_MARK = '\xef\xbb\xbf';
const YAML_START = /^(?:[ \t\r]*\n|#.*\r?\n|%YAML.*\r?\n)*---(?:\s|$)/;
/** A list of objects, or an object whose first line is followed by a key. */
const SPANS_LINES = /^\s*(?:\[\s*\{|\{(?:[^\n]*[,{[])?[ \t\r]*\n\s*")/;

/** What should be one measurement, and where it was found. */
export interface Entry extends Piece {
  /** Empty outside a tar archive. */
  readonly member: string;
  /** Whether it comes from a can or a YAML report, whose uids are hashes of their entries. */
  readonly isLegacy: boolean;
  /** Throws a `Rejection` if it cannot be read. */
  parse(): unknown;
}

/** Whether a file in a folder, or a member of an archive, is named like something that holds measurements. */
export function mayHoldMeasurements(path: string): boolean {
  const name = path.slice(path.lastIndexOf('/') + 1);
  return /^[^.].*\.(jsonl?|ndjson|ya?ml|yamloo|post|tar|tgz)(\.(gz|lz4))?$|^[^.]+\.(gz|lz4)$/i.test(name);
}

async function* withinExpansion(source: Bytes, compressedSize: number): AsyncGenerator<Buffer> {
  const limit = Math.max(LIMITS.expansionBytes, LIMITS.expansionRatio * compressedSize);
  let size = 0;
  for await (const chunk of source) {
    size += chunk.length;
    if (size > limit) throw new Damage(`It expands to more than ${LIMITS.expansionRatio} times its size`);
    yield chunk;
  }
}

async function* textEntries(source: Bytes, member: string, inCan: boolean): AsyncGenerator<Entry> {
  const { head, bytes } = await peek(withNewlines(source), HEAD_BYTES);
  const written = head.toString('latin1', 0, HEAD_BYTES);
  const marked = written.startsWith(BYTE_ORDER_MARK);
  const start = marked ? written.slice(BYTE_ORDER_MARK.length) : written;
  const text = marked ? skip(bytes, BYTE_ORDER_MARK.length) : bytes;
  if (/^(\xff\xfe|\xfe\xff)/.test(start)) throw new Damage('It is UTF-16 text. Save it as UTF-8');
  if (YAML_START.test(start)) {
    const { readYamlReport } = await import('./yaml.js');
    for await (const entry of readYamlReport(text)) yield { ...entry, member, isLegacy: true };
    return;
  }
  for await (const { line, bytes: json } of SPANS_LINES.test(start) ? splitDocuments(text) : splitLines(text)) {
    yield { line, bytes: json, member, isLegacy: inCan, parse: () => parseEntry(json) };
  }
}

async function postEntry(member: string, source: Bytes): Promise<Entry> {
  const buffer = new EntryBuffer(LIMITS.entryBytes);
  for await (const chunk of source) buffer.add(chunk);
  const bytes = buffer.take();
  return { member, line: 1, bytes, isLegacy: false, parse: () => parseEntry(bytes) };
}

/**
 * Yields the entries of an object in any format. The format is detected from the first bytes, since postcans were plain
 * tar while named `.gz`. Throws `Damage` after the last readable entry.
 */
export async function* readEntries(object: Pick<OpenObject, 'read' | 'size'>): AsyncGenerator<Entry> {
  const stored = await peek(object.read(), 4);
  const { head } = stored;
  const isLz4 = head.length >= 4 && head.readUInt32LE() === LZ4_MAGIC;
  const isGzip = head[0] === 0x1f && head[1] === 0x8b;
  const plain = isGzip ? gunzip(stored, object.size) : isLz4 ? unlz4(stored.bytes) : stored.bytes;
  const content = await peek(withinExpansion(plain, object.size), HEAD_BYTES);
  if (!isTar(content.head)) return yield* textEntries(content.bytes, '', isLz4);

  for await (const { name, bytes } of readTar(content.bytes)) {
    // macOS adds a hidden twin of each file to the archives that it makes.
    if (/(^|\/)\.[^/]*$/.test(name)) for await (const chunk of bytes) void chunk;
    else if (/\.post$/i.test(name)) yield await postEntry(name, bytes);
    else yield* textEntries(bytes, name, isLz4);
  }
}

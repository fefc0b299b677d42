// Stored ids and ranks outlive parser versions, so the values that this file computes must never change.
import { hash } from 'node:crypto';
import { LIMITS, Rejection } from '../limits.js';
import type { Bodies } from './bodies.js';
import { number } from './values.js';

const LONG_TEXT = 256;

/** A hash of a JSON value, as sixteen hex digits. */
export function idOf(value: unknown): string {
  return hash('sha256', JSON.stringify(value)).slice(0, 16);
}

/**
 * Timings are rounded to the millisecond, by way of microseconds, so that copies that were rounded to microseconds match too.
 */
function coarse(value: number): number {
  return Math.round(Math.round(value * 1e6) / 1e3);
}

/**
 * A digest of JSON that ignores how it was written: the order of keys, empty and absent values, numbers as text, and
 * float precision. Each leaf is hashed with its path, and the hashes are summed in two 32-bit lanes.
 */
export class ContentDigest {
  readonly #bodies: Bodies;
  #high = 0;
  #low = 0;
  #exact = 0;
  #hashedHigh = 0;
  #hashedLow = 0;

  constructor(bodies: Bodies) {
    this.#bodies = bodies;
  }

  get value(): string {
    return `${this.#high}:${this.#low}`;
  }

  /** Differs between copies of other precision, and so breaks the tie between them. */
  get precision(): number {
    return this.#exact;
  }

  add(value: unknown, high = 1, low = 2, depth = 0): void {
    if (typeof value === 'string') this.#addText(value, high, low);
    else if (typeof value === 'number') this.#addNumber(value, high, low);
    else if (typeof value === 'boolean') this.#addText(String(value), high, low);
    else if (typeof value === 'object' && value !== null) {
      if (depth >= LIMITS.nesting) throw new Rejection('too_deep', `It is nested more than ${LIMITS.nesting} deep`);
      if (Array.isArray(value)) {
        for (let at = 0; at < value.length; at++) this.add(value[at], mixHigh(high, ~at), mixLow(low, ~at), depth + 1);
        return;
      }
      for (const key in value) {
        const item = (value as Record<string, unknown>)[key];
        if (item === null || item === '') continue;
        this.#hash(key, high, low);
        this.add(item, this.#hashedHigh, this.#hashedLow, depth + 1);
      }
    }
  }

  #addText(value: string, high: number, low: number): void {
    if (value === '') return;
    const numeric = value.charCodeAt(0) <= 0x39 ? number(value) : null;
    if (numeric !== null) return this.#addNumber(numeric, high, low);
    const short = value.length > LONG_TEXT ? this.#bodies.sha1Of(value) : value;
    this.#hash(short, high, low);
    this.#addLeaf(this.#hashedHigh, this.#hashedLow);
  }

  /** Both lanes go in one loop, where the processor runs them side by side. */
  #hash(input: string, high: number, low: number): void {
    const { length } = input;
    for (let at = 0; at < length; at++) {
      // Texts come in many of V8's string layouts, so `input.charCodeAt` would look the method up each time.
      const code = String.prototype.charCodeAt.call(input, at);
      high = mixHigh(high, code);
      low = mixLow(low, code);
    }
    this.#hashedHigh = mixHigh(high, 0x10000);
    this.#hashedLow = mixLow(low, 0x10000);
  }

  #addNumber(value: number, high: number, low: number): void {
    const rounded = coarse(value);
    const [bottom, top] = [rounded | 0, (rounded / 2 ** 32) | 0];
    this.#addLeaf(mixHigh(mixHigh(high, bottom), top), mixLow(mixLow(low, bottom), top));
    this.#exact = (this.#exact + mixHigh(high, ((value % 1) * 2 ** 52) | 0) + (((value % 1) * 2 ** 30) | 0)) | 0;
  }

  #addLeaf(high: number, low: number): void {
    this.#high = (this.#high + mixHigh(mixHigh(high, low), 0)) | 0;
    this.#low = (this.#low + mixLow(mixLow(low, high), 0)) | 0;
  }
}

function mixHigh(state: number, input: number): number {
  const mixed = Math.imul(state ^ input, 0x85ebca6b);
  return mixed ^ (mixed >>> 15);
}

function mixLow(state: number, input: number): number {
  const mixed = Math.imul(state + input, 0xc2b2ae35);
  return mixed ^ (mixed >>> 13);
}

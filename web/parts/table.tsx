import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import { openDisclosures } from '../view-state.js';
import { number } from '../words.js';
import { Disclosure } from './disclosure.js';
import { Empty } from './layout.js';

export interface TableProps {
  /** The table's name for screen readers. */
  readonly label: string;
  readonly head: readonly string[];
  readonly rows: readonly (readonly ComponentChildren[])[];
  /** Shown in its place if it has no rows. */
  readonly empty?: string;
  /** How many rows to show until the reader asks for all. Default: all. */
  readonly initialRows?: number;
}

/** With more columns than this, each row is a card on a phone, so that nothing lies off the screen. */
const PHONE_COLUMNS = 2;

export function Table({
  label,
  head,
  rows,
  empty = 'Nothing to show.',
  initialRows = Infinity,
}: TableProps): JSX.Element {
  const disclosureName = `All of ${label}`;
  const [isWhole, setWhole] = useState(openDisclosures.has(disclosureName));
  if (rows.length === 0) return <Empty>{empty}</Empty>;
  return (
    <>
      <div class="scroll" role="group" aria-label={label} tabIndex={0}>
        <table class={head.length > PHONE_COLUMNS ? 'cards' : 'narrow'}>
          <thead>
            <tr>
              {head.map((name) => (
                <th scope="col">{name}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {(isWhole ? rows : rows.slice(0, initialRows)).map((row) => (
              <tr>
                {row.map((cell, column) => (
                  <td data-label={head[column]}>{cell}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {rows.length > initialRows && (
        <Disclosure
          class="more"
          name={disclosureName}
          onToggle={setWhole}
          summary={isWhole ? `Show the first ${initialRows}` : `Show all ${number(rows.length)}`}
        />
      )}
    </>
  );
}

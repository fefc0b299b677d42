import type { ComponentChildren, JSX } from 'preact';
import { Empty } from './layout.js';

export interface TableProps {
  /** What it holds, for those who cannot see its heading. */
  readonly label: string;
  readonly head: readonly string[];
  readonly rows: readonly (readonly ComponentChildren[])[];
  /** Shown in its place if it has no rows. */
  readonly empty?: string;
}

/** It scrolls sideways on a narrow screen, by keyboard too. */
export function Table({ label, head, rows, empty = 'Nothing to show.' }: TableProps): JSX.Element {
  if (rows.length === 0) return <Empty>{empty}</Empty>;
  return (
    <div class="scroll" role="group" aria-label={label} tabIndex={0}>
      <table>
        <thead>
          <tr>
            {head.map((name) => (
              <th scope="col">{name}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr>
              {row.map((cell) => (
                <td>{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

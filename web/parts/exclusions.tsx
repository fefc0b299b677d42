import type { JSX } from 'preact';
import { excludedName } from '../../functions/queries/words.js';
import { get, type Reply } from '../api.js';
import { readableTime } from '../words.js';
import { Section } from './layout.js';
import { Loaded } from './loaded.js';
import { Table } from './table.js';

const SHOWN = 10;

function periodText({ since, until }: Reply<'exclusions'>['results'][number]): string {
  const ends = [since && `from ${readableTime(since)}`, until && `to ${readableTime(until)}`];
  return ends.filter(Boolean).join(' ') || 'all time';
}

export function ExclusionSection(): JSX.Element {
  return (
    <Section title="Data set aside" note="These measurements keep their verdicts, but no block or event rests on them.">
      <Loaded load={() => get('exclusions')}>
        {({ results }) => (
          <Table
            label="Exclusions"
            head={['What', 'Measured', 'Reason', 'State', 'Id']}
            rows={results.map((each) => [
              excludedName(each),
              periodText(each),
              each.reason,
              each.withdrawn_at
                ? `Taken back ${readableTime(each.withdrawn_at)}`
                : `In force since ${readableTime(each.excluded_at)}`,
              <code>{each.exclusion_id}</code>,
            ])}
            initialRows={SHOWN}
            empty="An operator has set nothing aside."
          />
        )}
      </Loaded>
    </Section>
  );
}

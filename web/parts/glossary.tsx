import type { JSX } from 'preact';
import { Disclosure } from './disclosure.js';

const WORDS = {
  Measurement:
    'One try of one site or app by OONI Probe, the software that volunteers run. It is also called the probe.',
  Control: 'The same try at the same time by a server of OONI’s, on a network that is not filtered.',
  Failed:
    'Judged blocked, likely blocked or impaired. A site that was down, or that refused the visitor, is counted apart.',
  Observer: 'One volunteer’s device or, if it cannot be told from others, one run of its tests.',
  Target: 'A site’s hostname, or a part of an app, such as signal/chat.',
  Network: 'A provider of internet access, known by its AS number.',
  Block: 'One target failing on one network, from its onset to its end.',
  Event: 'The blocks that look like one decision.',
  Witness:
    'A measurement chosen as an example: the last that worked, the first that failed, or the first that worked again.',
  Fingerprint: 'A known text or address by which a page, such as a censor’s notice, is recognised.',
  'DNS, TCP, TLS, HTTP': 'The steps of a visit: find the address, connect, encrypt, fetch the page.',
  Tier: 'A stage of the pipeline: 1 reads, 2 judges each measurement, 3 counts, 4 finds changes and 5 makes events.',
};

export function Glossary(): JSX.Element {
  return (
    <Disclosure class="glossary" name="Glossary" summary="What the words mean">
      <dl>
        {Object.entries(WORDS).map(([word, meaning]) => (
          <div>
            <dt>{word}</dt>
            <dd>{meaning}</dd>
          </div>
        ))}
      </dl>
    </Disclosure>
  );
}

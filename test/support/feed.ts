import { Readable } from 'node:stream';
import FeedParser from 'feedparser';

/** A feed as a reader's library sees it. XML that is not well formed is an error. */
export function parseFeed(xml: string) {
  return new Promise<{ meta: FeedParser.Meta; items: FeedParser.Item[] }>((resolve, reject) => {
    const parser = new FeedParser({ strict: true, resume_saxerror: false });
    const items: FeedParser.Item[] = [];
    parser.on('error', reject);
    parser.on('data', (item: FeedParser.Item) => items.push(item));
    parser.on('end', () => resolve({ meta: parser.meta, items }));
    Readable.from([xml]).pipe(parser);
  });
}

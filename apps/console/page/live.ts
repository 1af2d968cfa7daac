import type { Item } from '../src/answers.js';
import { address } from './api.js';
import type { Filter } from './filter.js';

const RECONNECT_MS = 2000;

interface Listener {
  onItem: (item: Item) => void;
  onConnection: (isUp: boolean) => void;
}

/** Follows the stream from an event on, until the function that it returns is called. */
export function follow(filter: Filter, after: string, { onItem, onConnection }: Listener): () => void {
  let source: EventSource;
  let timer: number | undefined;
  function connect(): void {
    source = new EventSource(address('v1/summaries/stream', { ...filter, after }));
    source.onopen = () => onConnection(true);
    source.onmessage = ({ data, lastEventId }: MessageEvent<string>) => {
      after = lastEventId;
      onItem(JSON.parse(data) as Item);
    };
    // The browser's own reconnecting gives up at the first 502 or 503.
    source.onerror = () => {
      source.close();
      onConnection(false);
      timer = setTimeout(connect, RECONNECT_MS);
    };
  }
  connect();
  return () => {
    source.close();
    clearTimeout(timer);
  };
}

/* global clearTimeout, EventSource, setTimeout */
import { address } from './api.js';

const RECONNECT_MS = 2000;

/** Follows the stream from an event on, until the function that it returns is called. */
export function follow(filter, after, { onItem, onConnection }) {
  let source;
  let timer;
  function connect() {
    source = new EventSource(address('v1/summaries/stream', { ...filter, after }));
    source.onopen = () => onConnection(true);
    source.onmessage = ({ data, lastEventId }) => {
      after = lastEventId;
      onItem(JSON.parse(data));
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

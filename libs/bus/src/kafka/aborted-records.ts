import { createRequire } from 'node:module';
import type { FetchedRecord } from './record-batches.js';

/** A control record's key: version 0, type abort. */
const ABORT_MARKER = Buffer.alloc(4);

interface FetchedPartition {
  messages: FetchedRecord[];
  abortedTransactions?: { producerId: string; firstOffset: string }[];
}

interface Broker {
  fetch: (this: Broker, request: unknown) => Promise<{ responses: { partitions: FetchedPartition[] }[] }>;
}

const { prototype } = createRequire(import.meta.url)('kafkajs/src/broker/index.js') as { prototype: Broker };
const { fetch } = prototype;

/** Makes control records of a producer's records from the start of an aborted transaction to its marker. */
function hideAborted({ messages, abortedTransactions = [] }: FetchedPartition): void {
  const ahead = abortedTransactions.splice(0).sort((a, b) => Number(b.firstOffset) - Number(a.firstOffset));
  const aborting = new Set<string>();
  for (const record of messages) {
    while (ahead.length > 0 && Number(ahead.at(-1)!.firstOffset) <= Number(record.offset))
      aborting.add(ahead.pop()!.producerId);
    if (aborting.size === 0) continue;
    const { producerId, inTransaction } = record.batchContext;
    if (record.isControlRecord && record.key?.equals(ABORT_MARKER)) aborting.delete(producerId);
    else if (inTransaction && aborting.has(producerId)) record.isControlRecord = true;
  }
}

/**
 * Stands in for the filter of kafkajs 2.2.4, which takes aborted transactions to be listed in the order of their
 * starts, though overlapping ones are not, and takes any key of four zero bytes for a marker.
 */
export function hideAbortedRecords(): void {
  prototype.fetch = async function (request) {
    const response = await fetch.call(this, request);
    for (const { partitions } of response.responses) partitions.forEach(hideAborted);
    return response;
  };
}

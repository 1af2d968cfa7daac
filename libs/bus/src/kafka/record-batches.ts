import { createRequire } from 'node:module';
import type { KafkaMessage } from 'kafkajs';

/** Where each field of a record batch starts: https://kafka.apache.org/documentation/#recordbatch */
const AT = { length: 8, epoch: 12, crc: 17, attributes: 21, lastDelta: 23, time: 35, producer: 43 };
const TRANSACTIONAL = 0x10;

/** A record as kafkajs holds it. It moves past a control record, and shows it to no handler. */
export type FetchedRecord = KafkaMessage & {
  isControlRecord: boolean;
  batchContext: { producerId: string; inTransaction: boolean };
  fault?: string;
};

type DecodeBatch = (response: { buffer: Buffer; offset: number }) => Promise<{ records: FetchedRecord[] }>;

const require = createRequire(import.meta.url);
const DECODER = require.resolve('kafkajs/src/protocol/recordBatch/v0/decoder.js');
const decodeBatch = require(DECODER) as DecodeBatch;
const crc32c = require('kafkajs/src/protocol/recordBatch/crc32C/index.js') as (bytes: Buffer) => number;

/** A record at the last offset that the batch covers, made from its header alone. */
function endOf(batch: Buffer): FetchedRecord {
  return {
    offset: String(batch.readBigInt64BE(0) + BigInt(batch.readInt32BE(AT.lastDelta))),
    timestamp: String(batch.readBigInt64BE(AT.time)),
    key: null,
    value: null,
    attributes: 0,
    headers: {},
    isControlRecord: true,
    batchContext: {
      producerId: String(batch.readBigInt64BE(AT.producer)),
      inTransaction: (batch.readInt16BE(AT.attributes) & TRANSACTIONAL) !== 0,
    },
  };
}

const decodeGuarded: DecodeBatch = async (response) => {
  const { buffer, offset } = response;
  const next = offset + AT.epoch + buffer.readInt32BE(offset + AT.length);
  // A fetch may end within a batch, which kafkajs then asks for again.
  if (next > buffer.length) return decodeBatch(response);
  const batch = buffer.subarray(offset, next);
  const end = endOf(batch);
  try {
    if (crc32c(batch.subarray(AT.attributes)) !== batch.readUInt32BE(AT.crc))
      throw new Error('its checksum is wrong');
    const { records } = await decodeBatch(response);
    return { records: records.at(-1)?.offset === end.offset ? records : [...records, end] };
  } catch (error) {
    response.offset = next;
    const offsets = `${batch.readBigInt64BE(0)} to ${end.offset}`;
    const fault = `Kafka's record batch of the offsets ${offsets} is corrupt: ${(error as Error).message}`;
    return { records: [{ ...end, isControlRecord: false, value: batch, fault }] };
  }
};

/**
 * kafkajs 2.2.4 fetches a batch for ever if it cannot decode it, or if compaction has emptied it, and it checks
 * no checksum. Here a corrupt batch becomes one message with a fault, and each batch has a record at its end.
 * kafkajs loads its decoder at the first fetch of the process, so this must come before.
 */
export function guardRecordBatches(): void {
  require.cache[DECODER]!.exports = decodeGuarded;
}

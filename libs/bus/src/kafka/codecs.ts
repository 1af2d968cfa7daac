import { decompress as decompressZstd } from 'fzstd';
import kafkajs from 'kafkajs';
import { decompressFrame } from 'lz4-napi';
import snappy from 'snappyjs';

const XERIAL_MAGIC = Buffer.from('\x82SNAPPY\0', 'latin1');
const XERIAL_HEADER_BYTES = 16;

/** Java producers write Snappy as length-prefixed blocks after a header; librdkafka writes one bare block. */
function decompressSnappy(data: Buffer): Buffer {
  if (!data.subarray(0, XERIAL_MAGIC.length).equals(XERIAL_MAGIC))
    return Buffer.from(snappy.uncompress(data));
  const blocks: Uint8Array[] = [];
  for (let start = XERIAL_HEADER_BYTES; start < data.length;) {
    const end = start + 4 + data.readUInt32BE(start);
    blocks.push(snappy.uncompress(data.subarray(start + 4, end)));
    start = end;
  }
  return Buffer.concat(blocks);
}

/** kafkajs reads gzip alone, and any other codec would crash its consumer. We write uncompressed. */
export function registerCodecs(): void {
  const { CompressionCodecs, CompressionTypes } = kafkajs;
  CompressionCodecs[CompressionTypes.Snappy] = () => ({ decompress: decompressSnappy });
  CompressionCodecs[CompressionTypes.LZ4] = () => ({ decompress: decompressFrame });
  CompressionCodecs[CompressionTypes.ZSTD] = () => ({
    decompress: (data: Buffer) => Buffer.from(decompressZstd(data)),
  });
}

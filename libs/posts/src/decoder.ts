import { TextDecoder } from 'node:util';

/** As in browsers, and unlike in Node, every label of GBK means GB18030, which has the emoji. */
export function decoderFor(label: string, options?: { fatal?: boolean }): TextDecoder {
  const decoder = new TextDecoder(label, options);
  return decoder.encoding === 'gbk' ? new TextDecoder('gb18030', options) : decoder;
}

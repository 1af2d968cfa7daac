import { decoderFor } from '#posts';

/** Past this many bad bytes, and a quarter of what is not ASCII, the label is wrong and the text would be noise. */
const MOST_STRAY_BYTES = 20;

const countOf = (text: string, pattern: RegExp): number => text.length - text.replace(pattern, '').length;

/** Decodes a feed as its Content-Type or else its XML declaration says. A bad byte becomes U+FFFD. */
export function decodeFeed(bytes: Buffer, contentType: string | null): string {
  const declarations = `${contentType} ${bytes.toString('latin1', 0, 100)}`;
  const [, encoding = 'utf-8'] = /(?:charset|<\?xml[^>]* encoding)=["']?([\w-]+)/i.exec(declarations) ?? [];
  const text = decoderFor(encoding).decode(bytes);
  const bad = countOf(text, /\uFFFD+/g);
  if (bad > MOST_STRAY_BYTES && 4 * bad > countOf(text, /[\x80-\uFFFF]+/g))
    throw new Error(`the feed is not in ${encoding}: its server must declare the encoding that it uses`);
  return text;
}

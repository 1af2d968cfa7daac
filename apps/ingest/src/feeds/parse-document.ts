import { type AnyFeed, detectAtomFeed, parseFeed } from 'feedsmith';
import { JsonLimitError, MAX_DOCUMENT_VALUES, parseJson } from '#posts';

/** Half a GBK character at the end of a CDATA section takes the first "]" for its other half. */
const BITTEN_END = String.raw`[\x80-\uFFFF]\]>(?=\s*</(?:title|description|summary|content)\b)`;
const CDATA_OR_CONTENT = new RegExp(
  String.raw`(<!\[CDATA\[.*?)(?:\]\]>|(${BITTEN_END})|$)|(</?)content(?=[\s/>])`,
  'gis',
);

/** Closes such sections, and gives the plain <content> of some RSS feeds a name that feedsmith reads. */
function mendXml(xml: string): string {
  const isAtom = detectAtomFeed(xml);
  return xml.replace(CDATA_OR_CONTENT, (match, cdata?: string, bitten?: string, opening?: string) => {
    if (bitten) return `${cdata}\uFFFD]]>`;
    return opening && !isAtom ? `${opening}atom:content` : match;
  });
}

/** Its errors quote nothing of the document, which may hold the feed's own address. */
export function parseDocument(body: string): AnyFeed<string> {
  if (!body.trimStart().startsWith('{')) {
    try {
      return parseFeed(mendXml(body));
    } catch (error) {
      (error as Error).cause = undefined;
      throw error;
    }
  }
  try {
    return parseFeed(parseJson(body, MAX_DOCUMENT_VALUES));
  } catch (error) {
    throw error instanceof JsonLimitError ? error : new Error('the answer is not a valid JSON Feed');
  }
}

/** The headline as a list should show it, or undefined when it does not tell the news. Only deletes. */
export function tellingHeadline(headline: string): string | undefined {
  return headline.length >= 8 && !/[？?]$/.test(headline) ? headline : undefined;
}

import { cleanPost } from './cleaning/clean-post.js';
import { eraseNoise } from './cleaning/noise.js';

/** Cleaning drops marks, and an export adds some for spreadsheets. */
const lettersOf = (text: string): string => text.replace(/[^\p{L}\p{N}]/gu, '');

/** Whether a headline only repeats a 【】 of the text, as the `headline` column of our own exports does. */
export function isOwnHeadline(headline: string, text: string): boolean {
  if (!text.includes('【')) return false;
  // Every 【】 counts, since the export may come from a version that cleaned the post otherwise.
  const candidates = [cleanPost(text).headline, ...(eraseNoise(text).match(/【[^【】]*】/g) ?? [])];
  const letters = lettersOf(headline);
  return candidates.some((own) => own !== null && lettersOf(own) === letters);
}

import { button, type Child, element, keyed } from '../dom.js';
import { number, shownPeriod, shownTime, text } from '../language.js';

const [MINUTE, HOUR, DAY] = [60_000, 3600_000, 86_400_000];
const FEWEST_BARS = 12;

export interface Bucket {
  from: number;
  to: number;
  posts: number;
}

/** Every bucket up to the last that holds a post, the empty ones too. */
export function bucketsOf(filled: { start: string; posts: number }[], seconds: number): Bucket[] {
  const size = seconds * 1000;
  const counts = new Map(filled.map(({ start, posts }) => [Date.parse(start), posts]));
  const last = Math.max(...counts.keys());
  const first = Math.min(...counts.keys(), last - (FEWEST_BARS - 1) * size);
  return Array.from({ length: (last - first) / size + 1 }, (_, index) => {
    const from = first + index * size;
    return { from, to: from + size, posts: counts.get(from) ?? 0 };
  });
}

function widthOf(size: number): string {
  if (size < HOUR) return text('perMinutes', size / MINUTE);
  return size < DAY ? text('perHours', size / HOUR) : text('perDays', size / DAY);
}

/** Posts over time. Each bar names its period, and picks it when it is clicked. */
export function barChart(
  buckets: Bucket[],
  pick: (bucket: Bucket) => void,
  overlay: Child = null,
): HTMLElement[] {
  const size = buckets[0].to - buckets[0].from;
  const most = Math.max(...buckets.map(({ posts }) => posts));
  const bars = buckets.map((bucket) => {
    const height = element('i');
    height.style.height = `${(100 * bucket.posts) / most}%`;
    const bar = button('', () => pick(bucket), height);
    bar.title = bar.ariaLabel = `${shownPeriod(bucket.from, bucket.to)} · ${text('postCount', bucket.posts)}`;
    bar.disabled = bucket.posts === 0;
    return keyed(bucket.from, bar);
  });
  const ends = [buckets[0].from, buckets.at(-1)!.to].map((time) =>
    element('span', {}, size < DAY ? shownTime(time).slice(5) : shownTime(time).slice(0, 10)),
  );
  return [
    element('div.peak', {}, element('span', {}, number(most)), element('span', {}, widthOf(size))),
    element('div.bars', {}, ...bars, overlay),
    element('div.axis', {}, ...ends),
  ];
}

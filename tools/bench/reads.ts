import type { DataSource } from 'typeorm';
import { filterSchema } from '#platform';
import { SearchRepository, StoryRepository, WatchRepository } from '#store';
import { searchSchema } from '../../apps/console/src/search/schemas.js';
import { BriefService } from '../../libs/pipeline/src/operations/watches/brief.service.js';
import { APART, COMMON_WORD, COPIED, HASHTAG, NAMES, OLD_EVENT } from './invent-rows.js';

type Ask = (dataSource: DataSource) => Promise<string>;
type Asked = Record<string, string>;

const LAST_DAY = { from: '2024-05-31', to: '2024-06-01' };
const LAST_WEEK = { from: '2024-05-25', to: '2024-06-01' };

const PAGES: Record<string, Asked> = {
  newest: {},
  common_character: { q: COMMON_WORD[0] },
  rare_character: { q: NAMES.rare[0] },
  absent_character: { q: '鑫' },
  common_word: { q: COMMON_WORD },
  name_in_1_post_of_2000: { q: NAMES.occasional },
  name_in_60_posts: { q: NAMES.rare },
  old_event: { q: OLD_EVENT },
  old_character: { q: OLD_EVENT[0] },
  words_that_never_meet: { query: APART.join(' ') },
  phrase: { query: `"${COMMON_WORD}${COMMON_WORD}"` },
  or: { query: `${NAMES.rare} OR ${NAMES.occasional[0]} OR author:江城发布` },
  exclusion: { query: `-${COMMON_WORD}` },
  exclusion_of_all: { query: '-source:invented' },
  author: { query: 'author:江城发布' },
  source: { query: 'source:seldom' },
  absent_kind: { query: 'kind:advert' },
  tone: { query: 'tone:negative' },
  tag: { query: `#${HASHTAG}#` },
  hashtag: { hashtag: HASHTAG },
  copied_text: { q: COPIED },
  rare_character_in_a_week: { q: NAMES.rare[0], ...LAST_WEEK },
  common_word_in_a_day: { q: COMMON_WORD, ...LAST_DAY },
};
const COUNTS: Record<string, Asked> = {
  all: {},
  a_day: LAST_DAY,
  no_noise: { exclude_kind: 'advert,chatter' },
  common_character: { q: COMMON_WORD[0] },
  common_word: { q: APART[0] },
  name_in_1_post_of_2000: { q: NAMES.occasional },
  name_in_60_posts: { q: NAMES.rare },
  old_event: { q: OLD_EVENT },
  tag: { query: `#${HASHTAG}#` },
  common_word_in_a_week: { q: APART[0], ...LAST_WEEK },
};

const size = (count: number, truncated: boolean): string => `${count}${truncated ? '+' : ''}`;

async function page(dataSource: DataSource, asked: Asked): Promise<string> {
  const { items, truncated } = await new SearchRepository(dataSource).search(searchSchema.parse(asked));
  return size(items.length, truncated);
}

async function chart(dataSource: DataSource, asked: Asked): Promise<string> {
  const { posts, truncated } = await new SearchRepository(dataSource).trends(filterSchema.parse(asked));
  return size(posts, truncated);
}

async function stories(dataSource: DataSource, asked: Asked): Promise<string> {
  const search = { ...filterSchema.parse(asked), limit: 20 };
  const { total, truncated } = await new StoryRepository(dataSource).ranked(search);
  return size(total, truncated);
}

async function brief(dataSource: DataSource, { query = '' }: Asked): Promise<string> {
  const service = new BriefService(
    new StoryRepository(dataSource),
    new SearchRepository(dataSource),
    new WatchRepository(dataSource),
  );
  const { from, to } = filterSchema.parse(LAST_DAY);
  return String((await service.build({ watch: null, query, language: 'zh', from: from!, to: to! })).posts);
}

const each = (read: typeof page, cases: Record<string, Asked>): [string, Ask][] =>
  Object.entries(cases).map(([name, asked]) => [
    `${read.name}_${name}`,
    (dataSource) => read(dataSource, asked),
  ]);

/** What the page asks of the store, by name. */
export const READS = [
  ...each(page, PAGES),
  ...each(chart, COUNTS),
  ...each(stories, COUNTS),
  ...each(brief, { all: {}, common_word: { query: APART[0] } }),
];

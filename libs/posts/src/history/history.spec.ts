import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { applySending, beginHistory, changeBy, isAnotherPost } from './history.js';
import { isCutOff } from './likeness.js';

const postOf = (text, more = {}) => ({
  source: 's',
  id: '1',
  text,
  author: null,
  url: null,
  created_at: null,
  ...more,
});
const crawl = (minute) => new Date(minute * 60_000).toISOString();

function historyOf(sendings) {
  const history = beginHistory(sendings[0]);
  for (const sending of sendings.slice(1)) applySending(history, sending);
  return history;
}
const stamped = (posts) => posts.map((post, index) => ({ post, acceptedAt: index + 1 }));
const shown = ({ present, earlier, facts }) => ({
  text: present.text,
  earlier: earlier.map(({ text }) => text).sort(),
  likes: facts.likes,
});

/** The rules as the manual has them, for sendings that each come once and in order. */
function model(posts) {
  const had = new Set<string>();
  let text, textCrawl, likes, likesCrawl;
  const likesHad = new Set<number>();
  for (const post of posts) {
    const at = post.crawled_at;
    const isLater = (last, isRepeat) => (at && last && at !== last ? at > last : !isRepeat);
    if (isLater(likesCrawl, likesHad.has(post.likes))) [likes, likesCrawl] = [post.likes, at];
    likesHad.add(post.likes);
    if ([...had].some((known) => known !== post.text && isCutOff(post.text, known))) continue;
    if (post.text === text) textCrawl = at > textCrawl ? at : textCrawl;
    else if (isLater(textCrawl, had.has(post.text)) || (!had.has(post.text) && isCutOff(text, post.text)))
      [text, textCrawl] = [post.text, at];
    had.add(post.text);
  }
  return { text, earlier: [...had].filter((known) => known !== text).sort(), likes };
}

const wholeText = fc.constantFrom('甲一', '乙二', '丙三', '丁四');
const anyText = fc.oneof(wholeText, fc.constantFrom('甲…', '乙...全文'));
const listOf = (item) => fc.array(item, { minLength: 1, maxLength: 8 });
const plain = (text) => listOf(fc.tuple(text, fc.nat(4)).map(([one, likes]) => postOf(one, { likes })));
/** Each crawl has a time of its own, and they arrive in any order. */
const crawled = plain(wholeText).chain((posts) =>
  fc.shuffledSubarray(
    posts.map((post, minute) => ({ ...post, crawled_at: crawl(minute) })),
    { minLength: posts.length },
  ),
);
const mixed = listOf(
  fc
    .tuple(anyText, fc.nat(4), fc.option(fc.nat(5).map(crawl), { nil: undefined, freq: 2 }))
    .map(([text, likes, crawled_at]) => postOf(text, { likes, crawled_at })),
);
const check = (property) => fc.assert(property, { seed: 20261229, numRuns: 3000 });

describe('the history of a key', () => {
  it('follows the simple model', () => {
    check(
      fc.property(fc.oneof(plain(anyText), crawled), (posts) => {
        expect(shown(historyOf(stamped(posts)))).toEqual(model(posts));
      }),
    );
  });

  it('is not changed by a message that is delivered again, at any time', () => {
    check(
      fc.property(mixed, fc.infiniteStream(fc.nat()), (posts, choices) => {
        const once = stamped(posts);
        const again = (upTo) => once[choices.next().value % (upTo + 1)];
        const deliveries = once.flatMap((sending, index) => [sending, again(index), again(index)]);
        expect(shown(historyOf(deliveries))).toEqual(shown(historyOf(once)));
      }),
    );
  });

  it('is not changed by a request that is repeated', () => {
    check(
      fc.property(mixed, fc.nat(), (posts, choice) => {
        const repeated = stamped([...posts, posts[choice % posts.length]]);
        expect(shown(historyOf(repeated))).toEqual(shown(historyOf(stamped(posts))));
      }),
    );
  });

  it('ends with the same texts when some sendings are admitted ahead of their turn', () => {
    const scenario = fc
      .oneof(plain(wholeText), crawled)
      .map(stamped)
      .chain((all) => fc.tuple(fc.constant(all), fc.shuffledSubarray(all)));
    check(
      fc.property(scenario, ([all, ahead]) => {
        const { text, earlier } = model(all.map(({ post }) => post));
        expect(shown(historyOf([...ahead, ...all]))).toMatchObject({ text, earlier });
      }),
    );
  });

  it('tells what each sending did', () => {
    const sendings = stamped(['甲一', '甲一', '乙二', '乙…', '甲一'].map((text) => postOf(text)));
    const history = historyOf(sendings);
    expect(sendings.map((sending) => changeBy(history, sending))).toEqual([
      'new',
      'unchanged',
      'revised',
      'unchanged',
      'unchanged',
    ]);
  });
});

it.each([
  ['大桥今天通…', true],
  ['大桥 今天... \u200b展开全文c', true],
  ['大桥今天通车...全文： http://m.example/1', true],
  ['大桥今天通全文', true],
  ['大桥今天通', false],
  ['大桥明天通…', false],
])('%s is a cut-off copy: %s', (text, expected) => {
  expect(isCutOff(text, '大桥今天通车，全长两公里')).toBe(expected);
});

it.each([
  [{ author: '周' }, true],
  [{ created_at: '2024-05-31T10:01:00.000Z' }, true],
  [{ created_at: '2024-05-31T10:01:00.000Z', approximate_date: true }, false],
  [{ created_at: '2024-05-31T10:00:00.000Z' }, false],
  [{ created_at: '2024-05-30T16:00:00.000Z' }, false],
  [{ author: '周', text: '甲' }, false],
  [{}, false],
])('a new text with %j is another post: %s', (more, expected) => {
  const history = historyOf(
    stamped([postOf('甲', { author: '林', created_at: '2024-05-31T10:00:37.000Z' })]),
  );
  expect(isAnotherPost(history, postOf('乙', more))).toBe(expected);
});

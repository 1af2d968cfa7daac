import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { type Line, lineLength, MARKS, textOf } from './line.js';
import { abridge, guard } from './posts.fixture.js';

const SEEDED = { seed: 7, numRuns: 300 };

describe('breach and mend', () => {
  it.each([
    ['negation', '事故~未~造成人员伤亡', '事故未造成人员伤亡'],
    ['negation', '男子持刀抢劫~未遂~', '男子持刀抢劫未遂'],
    ['denial', '网传大桥垮塌~，警方称该消息不实~', '网传大桥垮塌，警方称该消息不实'],
    ['overturned', '有报道称上市申请失效~，公司回应称正常推进~', '有报道称上市申请失效，公司回应称正常推进'],
    ['hearsay', '~有爆料称，~北岭食品已经破产', '有爆料称：北岭食品已经破产'],
    ['speaker', '~律师认为，~商家已经构成欺诈', '律师认为：商家已经构成欺诈'],
    ['hedge', '星河汽车~或将~关闭工厂', '星河汽车或将关闭工厂'],
    ['future', '云溪大桥~即将~通车', '云溪大桥即将通车'],
    ['wish', '学校~应该~延长课间休息', '学校应该延长课间休息'],
    ['condition', '~如果明天下雨，~比赛将改期', '如果明天下雨，比赛将改期'],
    ['question', '隔夜茶会致癌~吗？~', '隔夜茶会致癌吗？'],
    ['number', '产值同比增长~-~6.8%', '产值同比增长-6.8%'],
    ['number', '明天~7:00—~12:00停水', '明天7:00—12:00停水'],
    ['number', '粮食产量达到~三十二万~五千吨', '粮食产量达到三十二万五千吨'],
    ['qualifier', '每辆车~最高~补贴2万元', '每辆车最高补贴2万元'],
    ['change', '市场份额增长~至~18%', '市场份额增长至18%'],
    ['share', '机场~部分~航班延误', '机场部分航班延误'],
    ['voice', '男子~被~邻居打伤', '男子被邻居打伤'],
    ['modifier', '~副~市长接受调查', '副市长接受调查'],
    ['doer', '民警赶到现场~，嫌疑人~+，翻墙逃跑', '民警赶到现场，嫌疑人翻墙逃跑'],
    ['head', '演员林晓~的丈夫~被警方拘留', '演员林晓的丈夫被警方拘留'],
    ['literal', 'Nova ~Max ~Pro今天开售', 'Nova Max Pro今天开售'],
    ['bracket', '他写下“再见~故乡”~', '他写下“再见故乡”'],
    ['punctuation', '大桥今天通车，~市民纷纷赶来~', '大桥今天通车'],
    ['opening', '~雨很大，~但比赛照常进行', '比赛照常进行'],
    ['hanging', '米粉因违规添加骨粉~，被告上法庭~', '米粉因违规添加骨粉，被告上法庭'],
    ['hanging', '卫健委介绍，关于老人接种~，各地已经开始~', '卫健委介绍，关于老人接种，各地已经开始'],
    ['hanging', '过度消毒还会对皮肤~、黏膜造成伤害~', '过度消毒还会对皮肤、黏膜造成伤害'],
    ['hanging', '如果任其发展，风气继续蔓延~，用户就会离开~', '如果任其发展，风气继续蔓延，用户就会离开'],
    ['hanging', '确诊病例从890例~，下降到509例~', '确诊病例从890例，下降到509例'],
    ['hanging', '经市防汛指挥部研判~，决定关闭步道~', '经市防汛指挥部研判，决定关闭步道'],
    ['hanging', '市教育局发言人~：补课违反规定~', '市教育局发言人：补课违反规定'],
    ['hanging', '老人把多年攒下的积蓄~，捐给了学校~', '老人把多年攒下的积蓄，捐给了学校'],
    ['hanging', '顾客低价买到项链一事~，引发热议~', '顾客低价买到项链一事，引发热议'],
    ['opening', '~花卉展在~青禾植物园开幕', '花卉展在青禾植物园开幕'],
    ['time', '~十年前，~北岭食品是全市最大的企业', '十年前，北岭食品是全市最大的企业'],
    ['hedge', '~为~确保比赛顺利举行，交警开展巡查', '为确保比赛顺利举行，交警开展巡查'],
    ['number', '累计销量119~，082辆~', '累计销量119，082辆'],
    [
      'overturned',
      '园里的老虎逃出笼舍~。园方连夜清点，一只也没少~',
      '园里的老虎逃出笼舍，园方连夜清点，一只也没少',
    ],
    ['overturned', '全市公交免费~。这条消息是网友瞎编的~', '全市公交免费，这条消息是网友瞎编的'],
    ['overturned', '一味认为增持会带动股价~，显然有失偏颇~', '一味认为增持会带动股价，显然有失偏颇'],
    ['condition', '所有车辆限行~，但公交车不在限行之列~', '所有车辆限行，但公交车不在限行之列'],
    ['pivot', '教育局~回应学生~将提前放假', '教育局回应学生将提前放假'],
    [
      'speaker',
      '组委会~发表声明说，~计划于七月开幕的比赛照常举行',
      '组委会发表声明说，计划于七月开幕的比赛照常举行',
    ],
    ['wish', '~希望在大家的支持下，~明年销量突破百万辆', '希望在大家的支持下，明年销量突破百万辆'],
    ['colon', '市长~主持座谈会，一些企业提到，~+：经营仍有困难', undefined],
    ['colon', '教育局~发布了通知。~+：家长都很担心', undefined],
  ])('%s: %s', (rule, marked, mended) => {
    const { guards, line, print } = abridge(marked);
    expect(guards.breach(line)).toBe(rule);
    const result = guards.mend(line, 40);
    expect(result && print(result)).toBe(mended);
  });

  it.each([
    '~记者获悉，~云溪大桥今天通车',
    '~据新华社报道，~云溪大桥今天通车',
    '~警方通报，~嫌疑人已被抓获',
    '云溪大桥~今天上午正式~通车',
    '工厂昨夜发生火灾~。经核实，没有人员伤亡~',
    '游客~不断~涌入景区',
    '~2024年~11月5日云溪大桥通车',
    '气象台~今天表示，~+：台风正在减弱',
  ])('allows %s', (marked) => {
    const { guards, line } = abridge(marked);
    expect(guards.breach(line)).toBeUndefined();
    expect(guards.mend(line, 40)).toBe(line);
  });

  it('does not run two numbers into one', () => {
    const { guards, line } = abridge('本场比分3~ ~1');
    expect(guards.breach(line)).toBe('fusion');
  });

  it('counts in code points, and keeps an emoji whole', () => {
    const { guards, line, print } = abridge('𠮷田家😀今天~没有~开门');
    expect(print(guards.mend(line, 40)!)).toBe('𠮷田家😀今天没有开门');
    const family = abridge('全家出游👨~‍👩‍👧~');
    expect(family.guards.breach(family.line)).toBe('literal');
  });

  it('gives up when what was lost does not fit', () => {
    const { guards, line } = abridge('事故~没有~造成人员伤亡');
    expect(guards.mend(line, 9)).toBeUndefined();
  });
});

describe('risks', () => {
  it.each([
    [[], '~昨天，~云溪大桥正式通车~。~'],
    [['lostLeads'], '~总统提名~外交官担任大使'],
    [['cutLists'], '北岭食品~、星河汽车~出资3亿元'],
    [['grafts', 'borrowedSubjects'], '小林~是个学生，家住青禾，~获得了冠军'],
    [['headless'], '~公司发布公告，~决定关闭工厂'],
    [['lostVoice'], '~他写道，~工厂已经停产'],
    [['lostContrast'], '比赛很精彩~。但观众寥寥~'],
  ])('%j: %s', (expected, marked) => {
    const { guards, line } = abridge(marked);
    const found = Object.entries(guards.risks(line)).filter(([, count]) => count > 0);
    expect(found.map(([risk]) => risk)).toEqual(expected);
  });
});

describe('frameFor', () => {
  const whole = (raw: string): string => {
    const { characters, print } = guard(raw);
    return print([{ start: 0, end: characters.length, mark: '' }]);
  };

  it.each([
    ['这是谣言//@青禾身边事:全市明天停水三天', '这是谣言：全市明天停水三天'],
    ['#辟谣# 全市明天停水三天', '辟谣：全市明天停水三天'],
    ['全市明天停水三天 #不实消息#', '全市明天停水三天，不实消息'],
    ['【网传全市停水三天】全市明天停水三天', '网传：全市明天停水三天'],
    ['这不是谣言//@青禾身边事:全市明天停水三天', '全市明天停水三天'],
    ['【假如给你一天假期】全市公园明天免费', '全市公园明天免费'],
    ['#辟谣# 全市停水的消息不实', '全市停水的消息不实'],
    ['【网传全市停水？官方：不实】水厂今天运行平稳', '水厂今天运行平稳'],
  ])('%s', (raw, printed) => expect(whole(raw)).toBe(printed));

  it('takes its room from the line', () => {
    const { guards, characters } = guard('这是谣言//@青禾身边事:全市明天停水三天');
    const line: Line = [{ start: 0, end: characters.length, mark: '' }];
    expect(guards.mend(line, 13)).toBe(line);
    expect(guards.mend(line, 12)).toBeUndefined();
  });
});

describe('on any post', () => {
  const PIECES =
    '警方 男子 公司 专家 的 被 向 没有 不 网传 不实 表示 认为 可能 如果 但 其中 关闭 增长至 工厂 3人 -6.8% 约五千吨 Nova 😀 𠮷 ， 。 ： ？ 、 “ ” （ ） 《 》';
  const posts = fc
    .array(fc.constantFrom(...PIECES.split(' '), ' '), { minLength: 1, maxLength: 50, size: 'max' })
    .map((pieces) => guard(pieces.join('')));
  const cuts = fc.array(fc.tuple(fc.nat(), fc.nat(), fc.constantFrom(...MARKS)), {
    minLength: 1,
    maxLength: 3,
  });
  const lineOf = (edges: number[], picks: [number, number, Line[0]['mark']][]): Line => {
    const at = [
      ...new Set(picks.flatMap(([a, b]) => [edges[a % edges.length], edges[b % edges.length]])),
    ].sort((a, b) => a - b);
    return picks.slice(0, at.length >> 1).map(([, , mark], index) => ({
      start: at[2 * index],
      end: at[2 * index + 1],
      mark: index ? mark : '',
    }));
  };
  const expectWellFormed = (line: Line, length: number): void => {
    expect(line[0].mark).toBe('');
    line.forEach(({ start, end }, index) => {
      expect(start).toBeGreaterThanOrEqual(line[index - 1]?.end ?? 0);
      expect(end).toBeGreaterThan(start);
      expect(end).toBeLessThanOrEqual(length);
    });
  };

  it('a mended line is sound, in order, and fits', () => {
    fc.assert(
      fc.property(
        posts,
        cuts,
        fc.integer({ min: 4, max: 40 }),
        ({ guards, edges, characters, print }, picks, room) => {
          const mended = guards.mend(lineOf(edges, picks), room);
          if (!mended) return;
          expectWellFormed(mended, characters.length);
          expect(guards.breach(mended)).toBeUndefined();
          expect([...print(mended)].length).toBeLessThanOrEqual(room);
        },
      ),
      { ...SEEDED, numRuns: 500 },
    );
  });

  it('a range with a letter has a fallback line that fits', () => {
    const anyText = fc.oneof(posts, fc.string({ unit: 'grapheme', maxLength: 60 }).map(guard));
    fc.assert(
      fc.property(
        anyText,
        fc.nat(20),
        fc.integer({ min: 1, max: 40 }),
        ({ guards, characters }, start, room) => {
          fc.pre(/[\p{L}\p{N}]/u.test(characters.slice(start).join('')));
          const lines = guards.soundClauses(start, characters.length, room);
          expect(lines).not.toEqual([]);
          for (const line of lines) {
            expectWellFormed(line, characters.length);
            expect(lineLength(line)).toBeLessThanOrEqual(room);
          }
        },
      ),
      SEEDED,
    );
  });

  it('a struck negation is always caught, and comes back if the line is mended', () => {
    const one = (words: string): fc.Arbitrary<string> => fc.constantFrom(...words.split(' '));
    const parts = fc.tuple(
      one('昨天， 记者获悉， 大雨过后，道路湿滑。 据报道，'),
      one('公司 该男子 青禾机场 两名乘客'),
      one('没有 未 并未 从未 尚未 不会 不再 不得 无法 拒绝 沒有 無法'),
      one('关闭工厂 支付赔偿 使用过期原料 离开现场 收到3万元'),
    );
    fc.assert(
      fc.property(parts, ([lead, subject, negation, deed]) => {
        const { guards, line, characters } = abridge(`~${lead}~${subject}~${negation}~${deed}`);
        expect(guards.breach(line)).toBeDefined();
        expect(textOf(guards.mend(line, 40)!, characters)).toMatch(/[没沒未不无無拒]/);
      }),
      SEEDED,
    );
  });

  it('a clause that is too long is cut with its negation and its number whole', () => {
    const { guards, characters, print } = guard(
      '位于青禾市东郊工业园区的北岭食品加工厂从未向1200名员工发放拖欠已久的工资和奖金',
    );
    const lines = guards.soundClauses(0, characters.length, 20).map(print);
    expect(lines).not.toEqual([]);
    for (const line of lines) expect(line).toMatch(/^(?!.*(?:发放|工资))|未/);
  });

  it.each(['不', '3人', '网传甲不实，', '专家称', '如果“', 'a '])(
    '20,000 characters of %s take linear time',
    (piece) => {
      const started = performance.now();
      const { guards, characters } = guard(`今天${piece.repeat(20_000 / piece.length)}结束`);
      expect(guards.soundClauses(characters.length >> 1, characters.length, 40)).not.toEqual([]);
      expect(performance.now() - started).toBeLessThan(10_000);
    },
  );
});

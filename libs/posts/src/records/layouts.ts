/**
 * What the crawlers and APIs call each part of a post, best first. A dot leads into a JSON object.
 * A post without an id gets one from its text, author, address and date, so a new name for these belongs in a layout.
 */
export const COMMON_NAMES = {
  text: 'longText.longTextContent longTextContent text_raw text 微博正文 正文 content 微博内容 内容 文本 full_text',
  id: 'idstr id_str id 微博id note_id post_id mid 编号',
  date: '完整日期 full_created_at created_at create_date_time create_time publish_time posted_at published_at 发布时间 发布日期 日期 时间 date datetime time timestamp',
  author:
    'author.name author screen_name nickname 用户昵称 user.screen_name user.nick_name user.nickname user.name 作者 昵称 博主 用户名 username',
  url: 'url note_url 微博链接 链接 link',
  headline: 'headline',
  title: 'title 标题',
  reposts:
    'reposts reposts_count repost_count retweet_num retweet_count shared_count share_count 转发数 转发量 分享数',
  comments: 'comments comments_count comment_count comment_num sub_comment_count 评论数 评论量',
  likes: 'likes attitudes_count liked_count like_count like_counts up_num favorite_count 点赞数 点赞量',
  crawled_at: 'crawled_at crawl_time last_modify_ts 爬取时间 采集时间 抓取时间',
  extra: 'extra',
  source: 'source',
  quotedText: 'retweeted_status.text_raw retweeted_status.text retweet.text 源微博正文',
  quotedAuthor: 'retweeted_status.user.screen_name retweet.screen_name 源用户昵称',
  /** Where the id stands once more, in a form that a spreadsheet does not round. */
  idCopy: 'bid mblogid note_url aweme_url content_url',
  /** Where any of these stands, `source` is the author's phone or app, not ours. */
  crawlerMark: 'reposts_count attitudes_count comments_count mblogid bid mid idstr screen_name user',
};
export type Part = keyof typeof COMMON_NAMES;

export interface Layout {
  name: string;
  /** The columns that tell it. `a|b` is either, `!a` must be absent, and `a=x` needs that value. */
  marks: string;
  /** Tried before the common names. */
  names?: Partial<Record<Part, string>>;
  /** Parts that it lacks, whatever its columns are called. */
  lacks?: Part[];
  /** Our own output: no value is changed, but for the guards that a spreadsheet needs. */
  isOurs?: true;
  /** The tool appends rows to a file that another version of it began, under the old header. */
  appends?: true;
  /** It names an author by the address of an ActivityPub actor. */
  hasActors?: true;
  /** The record is no post, for this reason. */
  skip?: string;
}

/** Beside another text, `desc` describes something else. */
const ONLY_DESC = 'desc !text !content !正文 !内容';
const MEDIA_CRAWLER_COMMENT = { id: 'id comment_id', author: 'user_nickname', likes: 'comment_like_count' };
const ZHIHU = {
  id: 'content_id',
  text: 'content_text desc',
  date: 'created_time',
  author: 'user_nickname',
  url: 'content_url',
  likes: 'voteup_count',
};

/** The first whose marks a record has is its layout. */
export const LAYOUTS: Layout[] = [
  {
    name: "Zhaiyao's export",
    marks: 'source text summary post_id|model_version',
    lacks: ['title'],
    isOurs: true,
  },
  {
    name: 'MediaCrawler comments',
    marks: 'comment_id content note_id|aweme_id|video_id|content_id',
    names: MEDIA_CRAWLER_COMMENT,
    lacks: ['title', 'idCopy'],
  },
  { name: 'MediaCrawler 微博', marks: 'note_id content create_date_time' },
  {
    name: 'MediaCrawler 贴吧',
    marks: `note_id ${ONLY_DESC} tieba_name|tieba_link|total_replay_num|user_nickname`,
    names: { text: 'desc', id: 'note_id', author: 'user_nickname', comments: 'total_replay_num' },
  },
  { name: 'MediaCrawler 小红书', marks: `note_id ${ONLY_DESC}`, names: { text: 'desc', id: 'note_id' } },
  {
    name: 'MediaCrawler 抖音',
    marks: `aweme_id ${ONLY_DESC}`,
    names: { text: 'desc', id: 'aweme_id', url: 'aweme_url' },
  },
  {
    name: 'MediaCrawler B站 or 快手',
    marks: `video_id ${ONLY_DESC}`,
    names: {
      text: 'desc',
      id: 'video_id',
      url: 'video_url',
      reposts: 'video_share_count',
      comments: 'video_comment',
    },
  },
  {
    name: 'MediaCrawler B站 动态',
    marks: 'dynamic_id text',
    names: {
      id: 'id dynamic_id',
      date: 'pub_ts',
      author: 'user_name',
      reposts: 'total_forwards',
      comments: 'total_comments',
      likes: 'total_liked',
    },
  },
  {
    name: 'MediaCrawler 知乎',
    marks: 'content_id content_text content_type=article|content_type=zvideo',
    names: ZHIHU,
  },
  // An answer's title is someone else's question.
  { name: 'MediaCrawler 知乎', marks: 'content_id content_text', names: ZHIHU, lacks: ['title'] },
  {
    name: 'WeiboSpider comments',
    marks: 'content comment_user',
    names: { author: 'comment_user.nick_name' },
  },
  {
    name: 'comments',
    marks: 'comment_id|评论id 评论内容|note_id|post_id|mid|微博id',
    names: {
      text: '评论内容',
      id: 'id comment_id 评论id',
      date: '评论时间',
      author: '评论者 评论用户',
      likes: '评论点赞数',
    },
    lacks: ['title', 'idCopy'],
  },
  { name: 'weibo-search', marks: 'bid 微博正文', appends: true },
  { name: 'weibo-crawler', marks: 'bid 正文', appends: true },
  { name: 'weiboSpider', marks: '微博正文 发布时间 发布工具', appends: true },
  { name: 'weiboSpider', marks: '微博 点赞数 转发数', names: { text: '微博正文 正文 微博内容 内容 微博' } },
  {
    name: "Twitter's archive",
    marks: 'tweet.full_text',
    names: {
      text: 'tweet.full_text',
      id: 'tweet.id_str tweet.id',
      date: 'tweet.created_at',
      reposts: 'tweet.retweet_count',
      likes: 'tweet.favorite_count',
    },
  },
  { name: "Twitter's archive", marks: 'id_str full_text retweet_count', lacks: ['source'] },
  {
    name: "Mastodon's outbox",
    marks: 'actor object.content',
    hasActors: true,
    names: {
      text: 'object.content',
      id: 'object.id',
      date: 'object.published published',
      author: 'object.attributedTo actor',
      url: 'object.url',
      title: 'object.name',
      reposts: 'object.shares.totalItems',
      likes: 'object.likes.totalItems',
    },
  },
  {
    name: "Mastodon's outbox",
    marks: 'actor object type=Announce',
    skip: "a boost holds only another post's address",
  },
];

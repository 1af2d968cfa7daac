/** What the Chinese page says of a message that is not in the table below. */
export const BY_STATUS: Record<number, string> = {
  400: '请求有误',
  401: '需要登录：请刷新页面，以令牌作为密码',
  403: '服务器拒绝了这个请求',
  404: '找不到：它可能已被删除',
  408: '上传停顿太久，请重试',
  409: '与已有的内容冲突',
  413: '内容超过了大小限制',
  422: '模型无法处理这条帖子',
  429: '服务器正忙，请稍后重试',
  500: '服务器出错，请查看服务器日志',
  503: '服务暂时不可用，请稍后重试',
};

/** The causes that a user of the page can meet, in the server's words and in Chinese. The first that matches counts. */
export const CAUSES: [RegExp, string][] = [
  [/^(from|to|crawled_at): expected a .*/, '时间有误。请写成 2024-05-31 或 2024-05-31T18:00。'],
  [/^(kind|exclude_kind|tone): (".*") is not one of .*/, '没有 $2 这种类型或倾向。'],
  [/^from must be before to.*/, '起始时间须早于结束时间。'],
  [/^the database cannot be reached.*/, '暂时连不上数据库，请稍后重试。'],
  [/^there is no story .*/, '没有这个事件。它的帖子可能已被删除。'],
  [/^name: a watch's name .*/, '名称最多 40 个字，可用文字、数字、空格和 _ . -，并以文字或数字开头。'],
  [/^there is a watch named (.+) already.*/, '已有名为“$1”的关注，请换一个名称。'],
  [/^there is no watch named (.+)/, '没有名为“$1”的关注。'],
  [/^there are (\d+) watches.*/, '关注已达 $1 个的上限。请删除一些，或用 OR 合并。'],
  [/^HTTP (\d+)/, '对方返回 HTTP $1'],
  [/^no answer in (\d+) s/, '对方 $1 秒内没有响应'],
  [/^cannot send: /, '无法发送：'],
  [/^the answer is not a robot's.*/, '对方不是群机器人，请检查渠道的地址和类型'],

  [/text is (empty|missing)$/, '正文为空'],
  [/text is longer than the limit of (\S+) characters$/, '正文超过了 $1 个字符的上限'],
  [
    /^the file is larger than the limit of 16 MB.*/,
    '文件超过 16 MB。请用 zhaiyao import 命令导入，或拆成几个文件。',
  ],
  [
    /^the limits of an upload .*/,
    '文件超过 10 万条记录、5000 条无效记录或 4000 万个字符。请用 zhaiyao import 命令导入。',
  ],
  [
    /^the file's ids are those of other posts.*/,
    '文件里的 ID 与已有的其他帖子相同，导入会覆盖它们。请在“读取选项”中另填一个来源。',
  ],
  [
    /this is not (\S+) text: name its encoding.*/,
    '这不是 $1 编码的文本。请在“读取选项”中选择编码；中文版 Excel 保存的 CSV 通常是 GBK。',
  ],
  [/this looks like UTF-16.*/, '这像是 UTF-16 文本。请在“读取选项”中选择该编码。'],
  [
    /(this looks like a table, with )?no .+ among the columns \((.*)\): name the right one.*/,
    '在这些列中找不到正文：$2。请在“读取选项”中填写正文列。',
  ],
  [/(--\S+) names no column \(the columns are (.*)\)/, '$1 所填的列不存在。现有的列：$2'],
  [
    /this (looks like|is XML).*--input-format text/,
    '这个文件不像是每行一条帖子。如果确实是，请在“读取选项”中选择该格式。',
  ],
  [/this is an \.xls workbook.*/, '这是 .xls 文件或带密码的工作簿。请另存为不带密码的 .xlsx。'],
  [
    /this is (a binary file|a PDF|an SQLite|a zip).*/,
    '无法读取这种文件。请使用 CSV、.xlsx、JSON 或文本；压缩包请先解压。',
  ],
  [/not valid CSV after line (\d+).*/, '第 $1 行之后不是有效的 CSV，请检查引号是否成对。'],
  [/not valid JSON.*/, '不是有效的 JSON'],
  [/the row has (\d+) cells, and the header (\d+) names.*/, '这一行有 $1 格，而表头有 $2 列'],
  [
    /kept under a derived id, since another post of the file has the same (.+?)(?= \(first at)/,
    '与文件中另一条帖子的 $1 相同，已另取 ID',
  ],
  [
    /an earlier record has the same (.+?) and an unlike text.*?--id-column/,
    '与前面一条记录的 $1 相同而内容不同，将视为对它的修改；如非如此，请另选 ID 列',
  ],
  [/^(\d+) sheets?: left out, as no column of it is known as the text/, '$1 个工作表没有正文列，已跳过'],
  [/it holds no posts/, '文件里没有帖子'],
  [/no author and no date was found.*/, '没有找到作者和时间。可在“读取选项”中指定列。'],
  [/no author was found.*/, '没有找到作者。可在“读取选项”中指定作者列。'],
  [/no date was found.*/, '没有找到时间。可在“读取选项”中指定时间列。'],
  [
    /kept with no date, since the date is relative.*?--crawled-at\)/,
    '时间是相对时间或缺少年份，按无日期导入；可在“读取选项”中填写抓取时间',
  ],
  [/kept with no date, since the date is in the future/, '时间在未来，按无日期导入'],
  [/kept with no date, since .*?(?= \(first at)/, '时间无法确定，按无日期导入'],
  [
    /a spreadsheet has rounded the id.*?again\)/,
    'ID 已被表格软件舍入，改用由内容生成的 ID（再导入原始文件会重复）',
  ],
  [/the row does not line up with the header, and was aligned by its date/, '该行与表头错位，已按时间列对齐'],
];

/** What stands around a file's cause: its count and its place. */
export const PLACES: [RegExp, string][] = [
  [/^([\d,]+) posts?: /, '$1 条帖子：'],
  [/ \(first at (.*)\)$/, '（首次出现于 $1）'],
  [/\bsheet (.+) row (\d+)/, '工作表 $1 第 $2 行'],
  [/\bline (\d+)/, '第 $1 行'],
  [/\b(?:post|item|record) (\d+)/, '第 $1 条'],
];

/** As RSSHub writes a Weibo account. */
export const RSS = `<?xml version="1.0" encoding="UTF-8"?><rss version="2.0"><channel><title>江城快报的微博</title><item>
  <title>#地铁#今天开通 票价...</title>
  <description><![CDATA[<a href="https://example.com/tag">#地铁#</a>今天开通<br>票价&lt;5元<img alt="[鼓掌]" src="a.png">
    <video src="a.mp4"><p>视频无法显示</p></video>]]></description>
  <link>https://example.com/1</link><guid isPermaLink="false">https://example.com/1</guid>
  <pubDate>Fri, 31 May 2024 10:00:00 GMT</pubDate><author>江城快报</author>
</item></channel></rss>`;

export const rssOf = (...items) =>
  `<rss version="2.0"><channel><title>news</title>${items.map((item) => `<item>${item}</item>`).join('')}</channel></rss>`;

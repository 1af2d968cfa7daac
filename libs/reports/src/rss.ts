import { generateRssFeed } from 'feedsmith';
import type { Alert, Brief, Watch } from '#contracts';
import { fullWidth, inert } from './escapes.js';
import { bodyHtml, detailsHtml } from './html.js';
import { alertReport, briefReport } from './report.js';
import { WORDING } from './wording.js';

/** A watch's alerts and daily briefs. Readers differ on whether a title is HTML, so titles hold no markup. */
export function rssOf(
  { name, query, language }: Watch,
  alerts: Alert[],
  briefs: (Brief & { id: string })[],
  site: string,
): string {
  const { entries } = alertReport(name, alerts, language);
  const items = [
    ...alerts.map(({ id, raised_at: raisedAt }, index) => ({
      title: fullWidth(entries[index].line.text),
      link: entries[index].line.link?.url,
      description: detailsHtml(entries[index]),
      guid: { value: id, isPermaLink: false },
      pubDate: new Date(raisedAt),
    })),
    ...briefs.map((brief) => {
      const report = briefReport(brief);
      return {
        title: report.title,
        description: bodyHtml(report),
        guid: { value: brief.id, isPermaLink: false },
        pubDate: new Date(brief.to),
      };
    }),
  ];
  return generateRssFeed({
    title: `Zhaiyao · ${name}`,
    link: site,
    description: WORDING[language].query(fullWidth(inert(query))),
    language: 'zh',
    items: items.sort((one, other) => other.pubDate.getTime() - one.pubDate.getTime()),
  });
}

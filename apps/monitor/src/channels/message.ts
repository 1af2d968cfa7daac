import type { AlertItem, Brief, Language } from '#contracts';
import { alertReport, briefReport, type Report, testReport } from '#reports';

/** What a channel is given. Its `id` is the same each time that it is tried. */
export type Message = { id: string; watch: string; language: Language } & (
  | { type: 'alerts'; items: AlertItem[] }
  | ({ type: 'brief' } & Omit<Brief, 'watch'>)
  | { type: 'test'; items: never[] }
);

export function reportOf(message: Message): Report {
  if (message.type === 'alerts') return alertReport(message.watch, message.items, message.language);
  if (message.type === 'brief') return briefReport(message);
  return testReport(message.watch, message.language);
}

/** A chat has no room for the other posts of a brief's stories. */
export const chatReportOf = (message: Message): Report =>
  reportOf(
    message.type === 'brief'
      ? { ...message, items: message.items.map((story) => ({ ...story, more: [] })) }
      : message,
  );

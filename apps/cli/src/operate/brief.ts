import type { Brief, BRIEF_FORMATS } from '#contracts';
import { briefReport, htmlOf, markdownOf } from '#reports';
import { callServer, type ServerAddress } from './api-client.js';
import { timeOf } from './time-flag.js';

const PARAMETERS = ['watch', 'query', 'from', 'to', 'limit', 'language'] as const;

type BriefOptions = ServerAddress &
  Partial<Record<(typeof PARAMETERS)[number], string>> & { format: (typeof BRIEF_FORMATS)[number] };

export async function printBrief(options: BriefOptions): Promise<void> {
  const query = new URLSearchParams();
  const given = { ...options, from: timeOf('--from', options.from), to: timeOf('--to', options.to) };
  for (const name of PARAMETERS) if (given[name]) query.set(name, given[name]);
  const brief = await callServer<Brief>(options, `/v1/brief?${query.toString()}`);
  if (options.format === 'json') return console.log(JSON.stringify(brief, null, 2));
  process.stdout.write((options.format === 'md' ? markdownOf : htmlOf)(briefReport(brief)));
}

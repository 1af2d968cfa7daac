import { NestFactory } from '@nestjs/core';
import { pino } from 'pino';
import { acceptPost, cleanPost } from '#posts';
import { checkRequests, ErrorFilter, LOG } from '#platform';
import { openDatabase, SearchRepository, type StoreSettings, SummaryRepository } from '#store';
import { ConsoleModule } from './console.module.js';
import { ImportService } from './imports/import.service.js';

/** A post as the summarizer would store it, with its first characters for a summary. */
export function summarized({
  keywords = [],
  modelVersion = 'first',
  length = 4,
  title,
  kind = null,
  tone = null,
  cut = false,
  ...fields
}) {
  const { post } = acceptPost(fields);
  const { text, offsets, headline, hashtags } = cleanPost(post.text);
  const summary = [...text].slice(0, length).join('');
  const pieces = [{ text: summary, copied: true, start: offsets[0] }];
  return {
    post,
    prepared: { headline: post.headline ?? headline, hashtags, fingerprint: text },
    summary: {
      summary,
      title: title ?? summary,
      kind,
      tone,
      cut,
      method: 'lccn',
      pieces,
      keywords,
      score: -1,
      modelVersion,
      selector: 'none',
      search: {},
    },
  };
}

/** The console alone, on a database that the test writes to. */
export async function startConsole(settings: StoreSettings) {
  const { dataSource, close } = await openDatabase(settings);
  const providers = [
    { provide: SearchRepository, useValue: new SearchRepository(dataSource) },
    // Uploads need the whole pipeline, and are tested through the page.
    { provide: ImportService, useValue: {} },
    { provide: LOG, useValue: pino({ enabled: false }) },
  ];
  const module = ConsoleModule.register({ engine: 'onnx', device: 'cpu', selector: 'none', pkuseg: [] });
  const app = await NestFactory.create(
    { ...module, providers: [...module.providers, ...providers] },
    { bodyParser: false, logger: false, forceCloseConnections: true },
  );
  checkRequests(app);
  app.useGlobalFilters(new ErrorFilter(app.get(LOG)));
  let openResponses = 0;
  app.getHttpServer().on('request', (_, response) => {
    openResponses++;
    response.on('close', () => openResponses--);
  });
  await app.listen(0, '127.0.0.1');
  const url = await app.getUrl();
  return {
    dataSource,
    openResponses: () => openResponses,
    store: (...posts) => new SummaryRepository(dataSource).store(posts.map(summarized)),
    storeWith: (manager, posts) => new SummaryRepository(manager).store(posts.map(summarized)),
    get: (route, query = {}, options = {}) =>
      fetch(`${url}/v1/summaries${route}?${new URLSearchParams(query)}`, options),
    async close() {
      await app.close();
      await close();
    },
  };
}

/** The server-sent events of a response, as {id, data}. */
export async function* eventsOf(response: Response) {
  let unfinished = '';
  for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) {
    const events = (unfinished + chunk).split('\n\n');
    unfinished = events.pop();
    for (const event of events) {
      yield {
        id: /^id: (.*)$/m.exec(event)[1],
        data: JSON.parse(/^data: ([^\n]*)/m.exec(event)?.[1] ?? 'null'),
      };
    }
  }
}

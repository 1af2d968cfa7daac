import { FollowerRepository, StoryRepository, SummaryRepository } from '#store';
import { summarized } from '../../../libs/store/src/summarized.fixture.js';
import { BatchListeners } from './batch.js';
import { MonitorService } from './monitor.service.js';

export function monitorOn({ dataSource }, listener?) {
  const listeners = new BatchListeners();
  if (listener) listeners.add(listener);
  const monitor = new MonitorService(
    new FollowerRepository(dataSource),
    new StoryRepository(dataSource),
    listeners,
  );
  return Object.assign(monitor, {
    async drain(limit?) {
      while (await monitor.step(limit));
      await monitor.release();
    },
  });
}

/** Stores [author, title, body] under an id, as the summarizer would. */
export function storeOn({ dataSource }) {
  const summaries = new SummaryRepository(dataSource);
  return (source, posts) =>
    summaries.store(
      posts.map(({ id, told: [author, title, body], at, hashtags = [], ...summary }) => {
        const base = summarized(id);
        const text = `【${title}】${body}`;
        return {
          post: { source, id, text, author, url: null, created_at: new Date(at).toISOString() },
          prepared: { headline: title, hashtags, fingerprint: body },
          summary: { ...base.summary, title, summary: body.slice(0, 24), ...summary },
        };
      }),
    );
}

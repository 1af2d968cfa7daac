import { Injectable } from '@nestjs/common';
import { AlertRepository, parseQuery, type Queryable } from '#store';
import { type Batch, type BatchListener, BatchListeners } from '../batch.js';
import { nextAlert } from './next-alert.js';

const DAY_MS = 86_400_000;

/** Matches each batch against the watches. Its alerts are saved with the monitor's cursor, so a kill loses none. */
@Injectable()
export class Alerter implements BatchListener {
  constructor(listeners: BatchListeners) {
    listeners.add(this);
  }

  async onBatch({ posts, stories }: Batch, transaction: Queryable): Promise<void> {
    const live = posts.filter(({ origin }) => origin === 'live');
    if (live.length === 0) return;
    const alerts = new AlertRepository(transaction);
    const watches = await alerts.lockWatches();
    if (watches.length === 0) return;

    const matches = await alerts.match(
      live,
      watches.map(({ query }) => parseQuery(query)),
    );
    const news = new Map<number, ((typeof live)[number] & { hits: boolean[] })[]>();
    live.forEach((post, index) => {
      const { time, hits } = matches[index];
      // A crawler that brings last week's post again, with more likes, brings no news.
      if (!time || (!post.joined && Date.now() - time.getTime() > DAY_MS)) return;
      news.set(post.story_id, [...(news.get(post.story_id) ?? []), { ...post, hits }]);
    });

    const latest = await alerts.latest([...news.keys()]);
    const lastAlerts = new Map(latest.map((alert) => [`${alert.watch_id} ${alert.story_id}`, alert]));
    const changed = watches.flatMap(({ id }, index) =>
      [...news].flatMap(([storyId, members]) => {
        const story = stories.get(storyId);
        const sightings = members.map(({ source, post_id: postId, denial, hits }) => ({
          source,
          post_id: postId,
          denial,
          matches: hits[index],
        }));
        return (story && nextAlert(id, story, sightings, lastAlerts.get(`${id} ${storyId}`))) ?? [];
      }),
    );
    if (changed.length > 0) await alerts.save(changed);
  }

  onMerge(from: number, into: number, transaction: Queryable): Promise<void> {
    return new AlertRepository(transaction).moveToStory(from, into);
  }
}

import { Inject, Injectable } from '@nestjs/common';
import type { Logger } from 'pino';
import type { Bus } from '#bus';
import { encodePost, INPUT_TOPICS, type Receipt } from '#contracts';
import { BUS, LOG, messageOf, Metrics, within } from '#platform';
import type { Post, Sending } from '#posts';
import { type Admission, HistoryRepository, MovedSources } from '#store';

const PATIENCE_MS = 10_000;
const PATIENCE_MS_PER_POST = 5;

/** What became of some posts. The indexes of `renamed` are those of the posts as they were given. */
export type Intake = Omit<Receipt, 'accepted' | 'rejected' | 'warnings'>;

function intakeOf(posts: Post[], admissions: Admission[]): Intake {
  const uncounted = posts.length - admissions.length;
  const intake: Intake = { new: 0, unchanged: 0, revised: 0, deleted: 0, uncounted, renamed: [] };
  for (const [index, { post, change }] of admissions.entries()) {
    intake[change]++;
    if (post.id !== posts[index].id) intake.renamed.push({ index, id: post.id });
  }
  return intake;
}

/** The way into the pipeline. */
@Injectable()
export class PostIntake {
  private lastAcceptedAt = 0;

  constructor(
    @Inject(BUS) private readonly bus: Bus,
    @Inject(LOG) private readonly log: Logger,
    private readonly metrics: Metrics,
    private readonly histories: HistoryRepository,
    private readonly moved: MovedSources,
  ) {}

  /** Resolves once the bus has the posts durably. Throws BusUnavailableError when it cannot take them now. */
  async accept(posts: Post[]): Promise<Intake> {
    if (posts.length === 0) return intakeOf([], []);
    const sendings = this.stamp(posts);
    await this.bus.publish(INPUT_TOPICS.segmenter.live, sendings.map(encodePost));
    this.metrics.accepted.inc(posts.length);
    // The posts are safe on the bus. If the database is away, the segmenter admits them when it is back.
    try {
      const patience = PATIENCE_MS + posts.length * PATIENCE_MS_PER_POST;
      return intakeOf(posts, await within(patience, this.histories.admit(sendings)));
    } catch (error) {
      this.log.warn(
        { posts: posts.length, reason: messageOf(error) },
        'posts are accepted but not yet counted',
      );
      return intakeOf(posts, []);
    }
  }

  /** What `accept` would give. Nothing is stored. */
  async preview(posts: Post[]): Promise<Intake> {
    const admissions = await this.histories.preview(this.stamp(posts));
    return { ...intakeOf(posts, admissions), unlike: admissions.filter(({ isUnlike }) => isUnlike).length };
  }

  /** Accepts only the posts that would change something, and returns how many were new. For polled feeds. */
  async acceptNew(posts: Post[]): Promise<number> {
    const admissions = await this.histories.preview(this.stamp(posts));
    await this.accept(posts.filter((_, index) => admissions[index].isNews));
    return admissions.filter(({ change }) => change === 'new').length;
  }

  /** Each post gets a later time than the one before, by a microsecond if need be. */
  private stamp(posts: Post[]): Sending[] {
    const now = Date.now();
    return posts.map((post) => {
      this.lastAcceptedAt = Math.max(now, this.lastAcceptedAt + 0.001);
      return { post: this.moved.apply(post), acceptedAt: this.lastAcceptedAt };
    });
  }
}

import { Inject, Injectable } from '@nestjs/common';
import type { Logger } from 'pino';
import type { Bus } from '#bus';
import { encodePost, INPUT_TOPICS, keyOf, type Receipt } from '#contracts';
import { BUS, LOG, messageOf, Metrics, within } from '#platform';
import type { Post, Sending } from '#posts';
import { type Admission, HistoryRepository, MovedSources } from '#store';
import { GroupCommit } from './group-commit.js';

const PATIENCE_MS = 10_000;
const PATIENCE_MS_PER_POST = 5;
/** A batch of one costs twice what its post does, and posts that are accepted together stay together. */
const GATHER_MS = 60;
const HANDOVER_MS = 5000;
const MOST_HANDED_OVER = 2000;

const nameOf = ({ post, acceptedAt }: Sending): string => `${acceptedAt} ${keyOf(post)}`;

/** What became of some posts. The indexes of `renamed` are those of the posts as they were given. */
export type Intake = Omit<Receipt, 'accepted' | 'rejected' | 'warnings'>;

function intakeOf(posts: Post[], admissions: (Admission | undefined)[]): Intake {
  const intake: Intake = { new: 0, unchanged: 0, revised: 0, deleted: 0, uncounted: 0, renamed: [] };
  for (const [index, admission] of admissions.entries()) {
    intake[admission?.change ?? 'uncounted']++;
    if (admission && admission.post.id !== posts[index].id)
      intake.renamed.push({ index, id: admission.post.id });
  }
  return intake;
}

/** The way into the pipeline. */
@Injectable()
export class PostIntake {
  private lastAcceptedAt = 0;
  private readonly commits = new GroupCommit(
    (sendings: Sending[]) => this.publishAndAdmit(sendings),
    GATHER_MS,
  );
  /** For a segmenter in this process, which would otherwise race ingest to the same rows. */
  private readonly handedOver = new Map<string, () => Promise<Admission | undefined>>();

  constructor(
    @Inject(BUS) private readonly bus: Bus,
    @Inject(LOG) private readonly log: Logger,
    private readonly metrics: Metrics,
    private readonly histories: HistoryRepository,
    private readonly moved: MovedSources,
  ) {}

  /** Resolves once the bus has the posts durably. Throws BusUnavailableError when it cannot take them now. */
  async accept(posts: Post[]): Promise<Intake> {
    return intakeOf(posts, posts.length > 0 ? await this.commits.add(this.stamp(posts)) : []);
  }

  /** Admits what the bus has delivered, unless this process has just done so. */
  async admit(sendings: Sending[]): Promise<Admission[]> {
    const known = await Promise.all(
      sendings.map(async (sending) => this.handedOver.get(nameOf(sending))?.()),
    );
    for (const sending of sendings) this.handedOver.delete(nameOf(sending));
    const others = await this.histories.admit(sendings.filter((_, index) => !known[index]));
    return known.map((admission) => admission ?? others.shift()!);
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

  private async publishAndAdmit(sendings: Sending[]): Promise<(Admission | undefined)[]> {
    const published = this.bus.publish(INPUT_TOPICS.segmenter.live, sendings.map(encodePost));
    const admitted = published.then(
      () => this.admitInTime(sendings),
      () => [],
    );
    const names = sendings.slice(0, MOST_HANDED_OVER - this.handedOver.size).map(nameOf);
    names.forEach((name, index) => this.handedOver.set(name, async () => (await admitted)[index]));
    setTimeout(() => names.forEach((name) => this.handedOver.delete(name)), HANDOVER_MS).unref();

    await published;
    this.metrics.accepted.inc(sendings.length);
    const admissions = await admitted;
    return sendings.map((_, index) => admissions[index]);
  }

  /** The posts are safe on the bus. If the database is away, the segmenter admits them when it is back. */
  private async admitInTime(sendings: Sending[]): Promise<Admission[]> {
    try {
      return await within(
        PATIENCE_MS + sendings.length * PATIENCE_MS_PER_POST,
        this.histories.admitArrivals(sendings),
      );
    } catch (error) {
      this.log.warn(
        { posts: sendings.length, reason: messageOf(error) },
        'posts are accepted but not yet counted',
      );
      return [];
    }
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

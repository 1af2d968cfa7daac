import { nextToRead, type Survey } from './survey.js';

/** Follows a moment through a pipeline by its offsets, since under load no stage is ever seen with no lag. */
export class Watermark {
  private followed?: { time: Date; stage: number; ends?: Map<number, number> };

  /** Takes surveys made stage after stage from `startedAt` on. Gives a time before which all has passed the last. */
  advance(startedAt: Date, surveys: Pick<Survey, 'partitions'>[]): Date | undefined {
    const followed = (this.followed ??= { time: startedAt, stage: 0 });
    for (const { partitions } of surveys.slice(followed.stage)) {
      const ends = (followed.ends ??= new Map(partitions.map(({ partition, high }) => [partition, high])));
      if (partitions.some((each) => nextToRead(each) < (ends.get(each.partition) ?? 0))) return undefined;
      followed.stage++;
      followed.ends = undefined;
    }
    this.followed = undefined;
    return followed.time;
  }
}

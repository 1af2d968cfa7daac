import { agreementOf } from './places.js';
import { DAY_MS, type Exemplar, MOST_EXEMPLARS, SPARE_EXEMPLARS, WINDOW_DAYS } from './story-index.js';
import { Centroid } from './vector.js';

/** An account's posts share its stock phrases, whatever they are about. */
const SAME_AUTHOR = 0.8;
const HALF_LIFE_MS = WINDOW_DAYS * DAY_MS;
/** A post that is this like an exemplar of the same day adds nothing to the centroid. */
const COPY = 0.9;
/** Of two good titles the later is better: the search may have become a rescue. */
const FRESH = { bonus: 0.15, halfLifeMs: DAY_MS / 4 };

/** A story while posts are compared with it. */
export class OpenStory {
  private readonly centroid: Centroid;

  constructor(
    readonly id: number,
    readonly exemplars: Exemplar[],
  ) {
    this.centroid = new Centroid(exemplars.map(({ vector }) => vector));
  }

  /** The cosine with the centroid, less for what was told by the same author, long before or after, or of another place. */
  likenessTo(post: Exemplar, own: Centroid): number {
    let dot = 0;
    for (const { vector, voice, time, places } of this.exemplars) {
      const fading = 0.5 ** (Math.abs(time - post.time) / HALF_LIFE_MS);
      dot +=
        own.cosine(vector) *
        fading *
        agreementOf(places, post.places) *
        (voice === post.voice ? SAME_AUTHOR : 1);
    }
    return dot / this.centroid.length;
  }

  likenessToStory(other: OpenStory): number {
    const [mine, theirs] = [this, other].map(({ exemplars }) => exemplars.flatMap(({ places }) => places));
    return agreementOf(mine, theirs) === 0 ? 0 : this.centroid.cosineWith(other.centroid);
  }

  /** Returns whether the post has become an exemplar. */
  add(post: Exemplar, own: Centroid): boolean {
    const peers = this.exemplars.filter(({ denial }) => denial === post.denial);
    const room = MOST_EXEMPLARS + (post.denial ? SPARE_EXEMPLARS : 0);
    const isCopy = ({ vector, time }: Exemplar): boolean =>
      Math.abs(time - post.time) < DAY_MS && own.cosine(vector) >= COPY;
    if (peers.length > 0 && (this.exemplars.length >= room || peers.some(isCopy))) return false;
    this.exemplars.push(post);
    this.centroid.add(post.vector);
    return true;
  }

  /** The exemplar whose title says most of what the others say. Once there is a denial, the claim is no title. */
  best(): number {
    const latest = Math.max(...this.exemplars.map(({ time }) => time));
    const scored = this.exemplars.map(({ id, time, denial, merit, inTitle, vector }) => {
      const freshness = 1 + FRESH.bonus * 0.5 ** ((latest - time) / FRESH.halfLifeMs);
      const told = vector.terms
        .subarray(0, inTitle)
        .reduce((sum, term) => sum + this.centroid.weightOf(term), 0);
      // Rounded, so that the order in which the centroid was summed cannot break a tie.
      return { id, denial, score: Math.round((1e6 * merit * freshness * told) / Math.sqrt(inTitle + 1)) };
    });
    return scored.sort((a, b) => +b.denial - +a.denial || b.score - a.score || a.id - b.id)[0].id;
  }
}

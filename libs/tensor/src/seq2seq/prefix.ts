/** The tokens fed so far. The decoder's state depends on nothing else, so hypotheses with one prefix share a row. */
export class Prefix {
  readonly depth: number;
  /** Its row in the step that feeds it. */
  row = -1;
  /** Where its first head is in a padded batch's cache, once it has been fed. */
  cacheCell = -1;
  private readonly children: Prefix[] = [];

  constructor(
    readonly id: number,
    readonly parent?: Prefix,
  ) {
    this.depth = parent ? parent.depth + 1 : 0;
  }

  followedBy(id: number): Prefix {
    const known = this.children.find((child) => child.id === id);
    return known ?? this.children[this.children.push(new Prefix(id, this)) - 1];
  }
}

/** The characters fed so far. The decoder's state depends on nothing else, so hypotheses with one prefix share a row. */
export class Prefix {
  readonly depth: number;
  /** Where its first head is in the decoder's cache, once it has been fed. */
  cacheCell = -1;
  /** Its column among the post's visible rows, valid for the step at `seenAtDepth`. */
  column = -1;
  seenAtDepth = -1;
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

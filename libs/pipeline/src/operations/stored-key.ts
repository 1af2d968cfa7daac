import type { PostKey } from '#contracts';
import { normalizeId } from '#posts';

/** A key as it was sent names the post too. */
export const asStored = ({ source, id }: PostKey): PostKey => ({
  source: source.trim(),
  id: normalizeId(id),
});

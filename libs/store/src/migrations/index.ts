import { InitialSchema } from './001-initial.js';
import { Titles } from './002-titles.js';
import { FeedLeases } from './003-feed-leases.js';
import { UniqueReplays } from './004-unique-replays.js';
import { Records } from './005-records.js';
import { Kafka } from './006-kafka.js';
import { FeedSources } from './008-feed-sources.js';
import { Stories } from './009-stories.js';
import { Watches } from './010-watches.js';
import { FoldedNames } from './011-folded-names.js';
import { Growth } from './012-growth.js';

export const MIGRATIONS = [
  InitialSchema,
  Titles,
  FeedLeases,
  UniqueReplays,
  Records,
  Kafka,
  FeedSources,
  Stories,
  Watches,
  FoldedNames,
  Growth,
];

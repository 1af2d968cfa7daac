/** The libraries that each library may import. An app may import any. */
const MODEL = {
  contracts: [],
  posts: ['contracts'],
  tensor: [],
  lattice: [],
  workers: [],
  truth: ['lattice', 'posts'],
  stories: ['posts', 'truth'],
  lccn: ['lattice', 'tensor'],
  selector: ['lattice', 'posts', 'tensor', 'truth'],
  summarize: ['lattice', 'lccn', 'posts', 'selector', 'tensor', 'truth', 'workers'],
  training: ['lattice', 'lccn', 'posts', 'selector', 'summarize', 'tensor', 'truth'],
};
const SERVICE = {
  bus: [],
  reports: ['contracts'],
  'embedded-db': [],
  store: ['contracts', 'embedded-db', 'posts', 'stories', 'summarize'],
  platform: ['bus', 'contracts', 'posts', 'store', 'workers'],
  pipeline: ['bus', 'contracts', 'platform', 'posts', 'reports', 'store', 'summarize', 'workers'],
};
const LIBRARIES = { ...MODEL, ...SERVICE };

const libraries = (names) => `^libs/(${names.join('|')})/`;
const packages = (...names) => `node_modules/(${names.join('|')})/`;
const rule = (name, from, to) => ({ name, severity: 'error', from, to });

export default {
  forbidden: [
    rule('no-circles', {}, { circular: true }),
    rule('imports-resolve', {}, { couldNotResolve: true }),
    rule('library-is-in-the-table', { path: '^libs/', pathNot: libraries(Object.keys(LIBRARIES)) }, {}),
    ...Object.entries(LIBRARIES).map(([name, allowed]) =>
      rule(
        `${name}-keeps-to-the-table`,
        { path: libraries([name]) },
        { path: '^(apps|libs|tools)/', pathNot: libraries([name, ...allowed]) },
      ),
    ),
    // The page and its answers name single files, since a whole library needs Node's types.
    rule(
      'libraries-are-imported-by-name',
      { path: '^(apps|libs)/([^/]+)/', pathNot: '^apps/console/(page/|src/answers\\.ts$)' },
      {
        path: '^libs/',
        pathNot: ['^$1/$2/', '/public\\.ts$'],
        dependencyTypesNot: ['aliased-subpath-import'],
      },
    ),
    rule(
      'no-app-imports-another',
      { path: '^apps/(?!cli/)([^/]+)/' },
      { path: '^(apps|tools)/', pathNot: '^apps/$1/' },
    ),
    rule(
      'cli-imports-no-internals',
      { path: '^apps/cli/' },
      { path: '^(apps|tools)/', pathNot: '^apps/(cli/|[^/]+/src/index\\.ts$)' },
    ),
    rule(
      'model-knows-no-servers',
      { path: libraries(Object.keys(MODEL)) },
      { path: packages('@nestjs', '@electric-sql', 'express', 'kafkajs', 'pg[^/]*', 'typeorm') },
    ),
    rule('only-the-bus-knows-kafka', { pathNot: '^libs/bus/' }, { path: packages('kafkajs') }),
    rule(
      'only-the-store-knows-postgres',
      { pathNot: libraries(['store', 'embedded-db']) },
      { path: packages('@electric-sql', 'pg[^/]*') },
    ),
    // The store runs the migrations of the embedded log, whose tables are the bus's own.
    rule(
      'only-the-store-knows-typeorm',
      { pathNot: '^libs/(store/|bus/src/embedded/log-(migration|schema)\\.ts$)' },
      { path: packages('typeorm', '@nestjs/typeorm') },
    ),
  ],
  options: {
    exclude: '\\.(spec|fixture)\\.',
    doNotFollow: 'node_modules',
    tsPreCompilationDeps: true,
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['source', 'import', 'node', 'default'],
    },
  },
};

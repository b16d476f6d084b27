// Which folder may import which. docs/architecture.md says what each one holds.

/** From the bottom up. A folder imports only from those that are listed before it. */
const LAYERS = {
  shared: [
    'base',
    'messages',
    'trace',
    'requests',
    'cache',
    'plan-usage',
    'spending',
    'thread',
    'procedure',
    'run',
    'document',
    'audit',
    'report',
    'comparison',
    'agents',
    'releases',
    'trials',
    'fronts',
  ],
  'electron/engine': [
    'platform',
    'base',
    'store',
    'context',
    'simulator',
    'trace',
    'runtime',
    'releases',
    'guard',
    'session-files',
    'programs',
    'request-log',
    'client',
    'launch',
    'sources',
    'history',
    'jobs',
  ],
};

function forbid(name, from, to) {
  return { name, severity: 'error', from, to };
}

function layerRules(root, folders) {
  const upward = folders.map((folder, index) =>
    forbid(
      'imports-upward',
      { path: `^${root}/${folder}/` },
      { path: `^${root}/`, pathNot: `^${root}/(${folders.slice(0, index + 1).join('|')})/` },
    ),
  );
  const unlisted = { path: `^${root}/`, pathNot: `^${root}/(${folders.join('|')})/` };
  return [...upward, forbid('is-in-no-listed-folder', {}, unlisted)];
}

const ELECTRON = '^node_modules/electron/';

export default {
  forbidden: [
    ...Object.entries(LAYERS).flatMap(([root, folders]) => layerRules(root, folders)),
    // A migration has to give the same result whatever becomes of today's types and rules.
    forbid(
      'thaws-a-migration',
      { path: '/migrations/', pathNot: '/(migrate|remove-identifiers)\\.ts$' },
      { path: '^(shared|electron)/', pathNot: '/(migrations|base)/' },
    ),
    forbid('is-circular', {}, { circular: true }),
    forbid('is-unresolved', {}, { couldNotResolve: true }),
    forbid('needs-node', { path: '^(shared|renderer)/' }, { dependencyTypes: ['core'] }),
    forbid(
      'needs-electron',
      { path: '^(shared|renderer|electron/(engine|cli))/' },
      { path: ELECTRON },
    ),
    forbid(
      'leaves-shared',
      { path: '^shared/' },
      { path: '^(electron|renderer|node_modules/react)/' },
    ),
    forbid('leaves-the-page', { path: '^renderer/' }, { path: '^electron/' }),
    forbid('enters-the-page', { path: '^electron/' }, { path: '^renderer/' }),
    forbid('enters-the-cli', { pathNot: '^electron/cli/' }, { path: '^electron/cli/' }),
    forbid('enters-the-window', { path: '^electron/(engine|cli)/' }, { path: '^electron/window/' }),
  ],
  options: {
    // TypeScript 7 has no parser that a program can call.
    parser: 'swc',
    exclude: '\\.test\\.ts$',
    doNotFollow: 'node_modules',
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['import', 'require', 'node', 'default', 'types'],
    },
  },
};

import { join } from 'node:path';
import { expect } from 'vitest';
import { test } from '#fixtures/test.ts';
import { ADAPTER_PACKAGE, SDK_PACKAGE } from '#shared/base/pin.ts';
import { clientPackageAt } from './client-package.ts';

const LIBRARIES = {
  factory: { peerDependencies: { [ADAPTER_PACKAGE]: '^0.25.0' } },
  provider: { dependencies: { [SDK_PACKAGE]: '0.3.226' } },
};
const both = { dependencies: { factory: '*', provider: '*' } };

test.for([
  ['acp', both, 'factory', true],
  ['sdk', both, 'provider', true],
  ['cli', both, 'pantry', false],
  ['sdk', { dependencies: { provider: '*', [SDK_PACKAGE]: '*' } }, 'pantry', true],
  ['sdk', { ...both, exports: './index.js' }, 'pantry', true],
  ['sdk', { private: true, dependencies: { [SDK_PACKAGE]: '*' } }, 'pantry', false],
  ['cli', { private: true }, undefined, false],
])(
  'the client is the package that takes the route which was seen: %#',
  ([route, fields, name, needs_override], { operator }) => {
    operator.write('project/package.json', { name: 'pantry', version: '1.2.3', ...fields });
    for (const [library, manifest] of Object.entries(LIBRARIES))
      operator.write(`project/node_modules/${library}/package.json`, {
        name: library,
        ...manifest,
      });
    const found = clientPackageAt(join(operator.home, 'project/test'), route, operator.context);
    expect([found.client_package?.name, found.needs_override]).toEqual([name, needs_override]);
  },
);

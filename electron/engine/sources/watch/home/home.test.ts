// A rehearsed client in a home folder that has things in it.
import { mkdirSync, readFileSync, symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { REBUILDER } from '#fixtures/operator.ts';
import { test } from '#fixtures/test.ts';
import { Ledger } from '#shared/requests/ledger.ts';
import { blocksIn } from '#shared/trace/prompt.ts';

const shell = (script) => ['sh', '-ec', script];

test('a client finds its tools’ settings, and changes none of the user’s files', async ({
  operator,
}) => {
  operator.write('dotfiles/gitconfig', '[user]\nname = Zoe');
  symlinkSync('dotfiles/gitconfig', join(operator.home, '.gitconfig'));
  const npmrc = operator.write('.npmrc', 'fund=false\ncache=~/npm cache');
  for (const name of ['.npm/kept', '.cargo/bin/cargo', 'settings/tool/state', 'Library/kept'])
    operator.write(name, 'Mine');
  Object.assign(operator.env, {
    XDG_CONFIG_HOME: join(operator.home, 'settings'),
    npm_config_userconfig: npmrc,
  });
  const before = operator.snapshot();

  const { stderr } = await operator.watch(
    shell(`
      git config user.name; npm config get fund; echo "$npm_config_cache"; echo "$CARGO_HOME"
      echo "links: $(find ~ -type l | wc -l | tr -d ' ')"
      git config --global user.name Other; npm config set fund true
      rm -rf ~/.npm/ ~/Library/ "$XDG_CONFIG_HOME/"`),
  );

  const paths = ['npm cache', '.cargo'].map((name) => join(operator.home, name));
  expect(stderr.split('\n').slice(0, 5)).toEqual(['Zoe', 'false', ...paths, 'links: 0']);
  expect(operator.snapshot('npm cache')).toEqual(before);
});

test('--copy brings files with no link back and no login, and a client that lacks them is told', async ({
  operator,
}) => {
  operator.write('dotfiles/init.lua', 'Init');
  operator.write('.config/nvim/lib/plugin.lua', 'Plugin');
  operator.write('.config/nvim/.credentials.json', 'Login');
  const links = { 'init.lua': '../../dotfiles/init.lua', inner: 'lib', up: '..', dangling: 'gone' };
  for (const [name, target] of Object.entries(links))
    symlinkSync(target, join(operator.home, '.config/nvim', name));
  const before = operator.snapshot();
  const client = shell(`cd ~/.config/nvim; cat init.lua inner/plugin.lua; echo; ls -A
    echo Changed | tee init.lua > inner/plugin.lua`);

  expect((await operator.watch(client)).report.reason.message).toContain('--copy PATH');
  const { report, stderr } = await operator.watch(
    client,
    '--copy',
    '~/.config/nvim',
    '--copy=.config/nvim/lib/',
  );
  expect(stderr).toContain('InitPlugin\ninit.lua\ninner\nlib');
  expect([report.client.exit_code, operator.snapshot()]).toEqual([0, before]);
  expect(JSON.stringify(report)).not.toContain('nvim');
});

test.for([
  ['absent', 'does not exist'],
  ['.claude large', 'repeat --copy for each'],
  ['~', 'name the files or folders in it'],
  ['/usr', 'outside your home folder'],
  ['.claude/.credentials.json', 'a real login'],
  ['large', 'exceeds the limit'],
])('--copy %s is refused', async ([path, message], { operator }) => {
  truncateSync(operator.write('large/file', ''), 2_000_000_001);
  const { exitCode, stderr } = await operator.cli([
    'watch',
    '--copy',
    ...path.split(' '),
    '--',
    'true',
  ]);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining(message)]);
});

test.for([
  ['a project under it', 'project'],
  ['the home folder itself', '.'],
])(
  'in %s, the prompt holds the user’s set-up as often as it does live, and no hook runs',
  async ([, folder], { operator }) => {
    const skill =
      '---\nname: jam\ndescription: Makes jam. It takes all day, and a large pot.\n---\nStir.';
    operator.write(
      'dotfiles/CLAUDE.md',
      `${'Label each jar. '.repeat(500)}\n@style.md and @~/notes.md`,
    );
    symlinkSync('../dotfiles/CLAUDE.md', join(operator.config, 'CLAUDE.md'));
    operator.write('dotfiles/style.md', 'Use ink. '.repeat(500));
    operator.write('notes.md', 'Mind the wasps. '.repeat(500));
    operator.write('.claude/rules/lids.md', 'Boil the lids. '.repeat(500));
    operator.write(
      '.claude/skills/jam/SKILL.md',
      skill.replace('It takes', 'It takes long. '.repeat(60)),
    );
    operator.write(
      '.claude/agents/jam.md',
      skill.replace('It takes', 'It takes long. '.repeat(60)),
    );
    const hook = { type: 'command', command: `echo ran >> "${operator.root}/hook"` };
    operator.write('.claude/settings.json', { hooks: { SessionStart: [{ hooks: [hook] }] } });
    operator.write('../hook', '');
    mkdirSync(join(operator.home, folder), { recursive: true });
    const habits = { queries: 1, options: [{ tools: ['Skill', 'Agent'] }] };

    async function promptSize(...flags) {
      const args = ['watch', '--json', ...flags, '--', 'node', REBUILDER, JSON.stringify(habits)];
      const { id } = JSON.parse((await operator.cli(args, '', folder)).stdout);
      const [{ prompt }] = Ledger.of(operator.context.store.runs.trace(id)).requests;
      return blocksIn(prompt).reduce((sum, { characters }) => sum + characters, 0);
    }
    const rehearsed = await promptSize();
    expect(readFileSync(join(operator.root, 'hook'), 'utf8')).toBe('');
    // Each of the four files is named by its path, which is longer in a rehearsal.
    expect(Math.abs(rehearsed - (await promptSize('--mode=live', '--credits=off')))).toBeLessThan(
      400,
    );
    expect(readFileSync(join(operator.root, 'hook'), 'utf8')).toBe('ran\n');
  },
);

// Only the command that was asked for is loaded, which halves the time that most take to start.
import type { Command } from 'commander';

interface CommandGroup {
  names: string[];
  load: () => Promise<(program: Command) => void>;
}

/** In the order of the help. */
const GROUPS: CommandGroup[] = [
  { names: ['watch'], load: async () => (await import('./commands/watch.ts')).addWatch },
  { names: ['mend'], load: async () => (await import('./commands/searches.ts')).addMend },
  { names: ['relay'], load: async () => (await import('./commands/relay.ts')).addRelay },
  { names: ['run'], load: async () => (await import('./commands/run.ts')).addRun },
  {
    names: ['sweep', 'bisect'],
    load: async () => (await import('./commands/searches.ts')).addSweepAndBisect,
  },
  { names: ['audit'], load: async () => (await import('./commands/audit.ts')).addAudit },
  { names: ['import'], load: async () => (await import('./commands/import.ts')).addImport },
  { names: ['releases'], load: async () => (await import('./commands/releases.ts')).addReleases },
  { names: ['check'], load: async () => (await import('./commands/check.ts')).addCheck },
  {
    names: ['list', 'show', 'export', 'compare', 'delete'],
    load: async () => (await import('./commands/history.ts')).addHistory,
  },
  {
    names: ['observe', 'readings'],
    load: async () => (await import('./commands/observe.ts')).addObserve,
  },
  { names: ['probe', 'agents'], load: async () => (await import('./commands/probe.ts')).addProbe },
];

/** The first word that is neither one of the program's own options nor the value of one. */
function commandIn(program: Command, words: string[]): string | undefined {
  for (let at = 0; at < words.length; at += 1) {
    const flag = words[at]?.split('=')[0];
    const option = program.options.find(({ long }) => long === flag);
    if (!option) return words[at];
    if (option.required && words[at] === flag) at += 1;
  }
  return undefined;
}

/** The help, and the suggestion after a typo, need all of them. */
export async function addCommands(program: Command, words: string[]): Promise<void> {
  const name = commandIn(program, words) ?? '';
  const named = GROUPS.filter(({ names }) => names.includes(name));
  for (const { load } of named.length > 0 ? named : GROUPS) (await load())(program);
}

// Makes real life happen in a rehearsal. After each answer the surroundings change, so that the next
// Claude Code which the client starts meets a new day, an edited CLAUDE.md and another git status.
import { appendFileSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Surroundings } from '#shared/trace/events.ts';
import { labelOf } from '#shared/trace/prompt.ts';
import type { Stage } from '../../launch/stage.ts';
import { guardFolder } from '../../platform/group.ts';
import { orUndefined } from '../../platform/primitives.ts';
import { remove } from '../../platform/remove.ts';
import type { PromptBlock } from '../../simulator/prompt.ts';
import { fieldsOf } from './fields.ts';
import { gitStatusOf } from './git-status.ts';

/** They are 26 hours apart, so it is never the same date in both. */
const ZONES = ['Etc/GMT-14', 'Etc/GMT+12'];
const LOCK_PATIENCE_MS = 2_000;
const LOCK_POLL_MS = 5;
const DATE = /(?<=date is (?:now )?)\d{4}-\d\d-\d\d/g;
const EDIT = /(?<=The rehearsal made edit )\d+/g;

/** Newer releases keep what a session began with, and add what has changed at its end. */
function lastInContext(blocks: PromptBlock[], pattern: RegExp): string | undefined {
  const context = blocks.filter(({ role, text }) => labelOf(role, text) === 'context');
  return context.flatMap(({ text }) => text.match(pattern) ?? []).at(-1);
}

function zoneWithout(date: string | undefined): string | undefined {
  return ZONES.find((timeZone) => new Date().toLocaleDateString('sv', { timeZone }) !== date);
}

/** Claude Code rewrites its state under this lock, and would otherwise undo a change. */
async function whileLocked(path: string, change: () => void): Promise<void> {
  const lock = `${path}.lock`;
  const take = (): boolean | undefined =>
    orUndefined(() => {
      mkdirSync(lock);
      return true;
    });
  const deadline = Date.now() + LOCK_PATIENCE_MS;
  // A lock that stays is that of a Claude Code which was killed.
  while (!take() && Date.now() < deadline) await sleep(LOCK_POLL_MS);
  try {
    change();
  } finally {
    remove(lock);
  }
}

/** An empty file in the user's working tree, which is all that a rehearsal ever puts there. */
interface UntrackedFile {
  path: string;
  /** Calls off its removal after this console's death. */
  dismiss: () => void;
}

export class Stress {
  readonly #stage: Stage;
  #edits = 0;
  /** By working folder. Null where a new file does not change the git status. */
  readonly #files = new Map<string, UntrackedFile | null>();
  /** Answers can come side by side, and each change builds on the last. */
  #changing: Promise<void> = Promise.resolve();

  constructor(stage: Stage) {
    this.#stage = stage;
    // The file's name holds the run's id, and reaches the prompts that an export can quote.
    stage.context.scrubber.learn(stage.resources.label, 'acp-qualify');
    stage.resources.defer(async () => {
      await this.#changing;
      for (const folder of this.#files.keys()) this.#removeFile(folder);
    });
  }

  /** The first two are read off the prompt, so a change that never reached Claude Code does not count. */
  surroundingsOf(blocks: PromptBlock[], cwd: string | undefined): Surroundings {
    return {
      new_day: lastInContext(blocks, DATE),
      claude_md: lastInContext(blocks, EDIT),
      git_status: cwd === undefined ? undefined : this.#files.get(cwd)?.path,
    };
  }

  /** A change that cannot be made shows as an event that was never reached. */
  change(blocks: PromptBlock[], cwd: string | undefined): Promise<void> {
    this.#changing = this.#changing
      .then(async () => {
        this.#edits += 1;
        this.#editInstructions();
        await this.#setTimeZone(zoneWithout(lastInContext(blocks, DATE)));
        if (cwd !== undefined) await this.#changeGitStatus(cwd);
      })
      .catch(() => {});
    return this.#changing;
  }

  #editInstructions(): void {
    const path = join(this.#stage.scratch.home, '.claude', 'CLAUDE.md');
    appendFileSync(path, `\nThe rehearsal made edit ${this.#edits} to this file.\n`);
  }

  /** Claude Code takes the variables in its global state as it starts, whoever starts it. */
  async #setTimeZone(TZ: string | undefined): Promise<void> {
    const { home, root } = this.#stage.scratch;
    const draft = join(root, 'state-with-zone.json');
    for (const path of [join(home, '.claude.json'), join(home, '.claude', '.claude.json')]) {
      await whileLocked(path, () => {
        const state = fieldsOf(JSON.parse(readFileSync(path, 'utf8')));
        writeFileSync(draft, JSON.stringify({ ...state, env: { ...fieldsOf(state.env), TZ } }));
        renameSync(draft, path);
      });
    }
  }

  async #changeGitStatus(cwd: string): Promise<void> {
    const known = this.#files.get(cwd);
    if (known) return this.#addFile(cwd);
    if (known === null) return;
    const { env, resources } = this.#stage;
    this.#files.set(cwd, null);
    const before = await gitStatusOf(cwd, env);
    if (before === '') return;
    resources.track(cwd);
    this.#addFile(cwd);
    if ((await gitStatusOf(cwd, env)) === before) this.#removeFile(cwd);
  }

  #addFile(cwd: string): void {
    this.#removeFile(cwd);
    const path = join(cwd, `${this.#stage.resources.label}-edit-${this.#edits}`);
    this.#files.set(cwd, { path, dismiss: guardFolder(path) });
    try {
      writeFileSync(path, '', { flag: 'wx' });
    } catch {
      this.#removeFile(cwd);
    }
  }

  #removeFile(cwd: string): void {
    const file = this.#files.get(cwd);
    if (!file) return;
    orUndefined(() => remove(file.path));
    file.dismiss();
    this.#files.set(cwd, null);
  }
}

// Claude Code loads a session's settings whole or not at all, so one invalid value of a client's
// would take the isolation with it. It is asked first: a made-up key among the settings shows in
// its login status only if they load.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { randomId } from '../../base/digest.ts';
import type { Program } from '../../platform/child.ts';
import { remove } from '../../platform/remove.ts';
import type { AdapterBackend } from '../../launch/backend.ts';
import { askLogin } from '../../runtime/login.ts';
import type { Stage } from '../../launch/stage.ts';
import { fieldsOf, type Fields } from './fields.ts';

export class SettingsCheck {
  readonly #stage: Stage;
  readonly #answers = new Map<string, Promise<boolean>>();

  constructor(stage: Stage) {
    this.#stage = stage;
  }

  loads({ adapter, program }: AdapterBackend, settings: Fields): Promise<boolean> {
    const text = JSON.stringify({
      ...settings,
      env: { ...fieldsOf(settings.env), ANTHROPIC_API_KEY: 'made-up' },
    });
    const answer = this.#answers.get(adapter.path + text) ?? this.#ask(program, text);
    this.#answers.set(adapter.path + text, answer);
    return answer;
  }

  async #ask(program: Program, text: string): Promise<boolean> {
    const { scratch, context } = this.#stage;
    // A file, since settings can hold secrets, and any user can read a command line.
    const path = join(scratch.root, `settings-${randomId()}.json`);
    await writeFile(path, text);
    const { status } = await askLogin(program, context.scrubber, undefined, ['--settings', path]);
    remove(path);
    return Boolean(status?.apiKeySource);
  }
}

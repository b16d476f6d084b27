import {
  catalogue,
  holdRelease,
  removeRelease,
  type HeldRelease,
} from '#engine/releases/installs.ts';
import type { Scenario } from '#engine/releases/survey-runner.ts';
import { bisect, sweep } from '#engine/releases/surveys.ts';
import { InputError } from '#shared/input.ts';
import type { Handlers, Shown } from '#shared/ipc.ts';
import type { Survey } from '#shared/releases/survey.ts';
import { WatchJob } from '../watch-job.ts';
import type { WindowEngine } from '../window-engine.ts';
import { notify } from '../window.ts';

type Names = 'listReleases' | 'useRelease' | 'removeRelease' | 'survey' | 'viewSurvey';

export function releaseHandlers(engine: WindowEngine): Pick<Handlers, Names> {
  const { files, window } = engine;
  const watchJob = new WatchJob(engine);
  let inUse: HeldRelease | undefined;
  let activity: string | null = null;

  function show(text: string | null): void {
    activity = text;
    notify(window, { type: 'survey' });
  }

  async function scenarioOf(shown: Shown): Promise<Scenario> {
    await files.reread();
    const { thread, replies } = files.contents;
    if (!('commandLine' in shown)) return { kind: 'procedure', thread, request: shown };
    const client = await watchJob.confirmedClient({ ...shown, mode: 'rehearsal' });
    if (!client)
      throw new InputError('Give your client’s command: an editor cannot be run on each release.');
    return { kind: 'watch', replies, request: shown, client: { ...client, output() {} } };
  }

  return {
    listReleases: () => engine.perform(catalogue),
    async useRelease(version) {
      const held = await engine.performAlone((context, signal) =>
        holdRelease(context, version, { signal, onActivity: show }).finally(() => show(null)),
      );
      inUse?.letGo();
      inUse = held;
      return files.choose('adapter', held.adapter);
    },
    async removeRelease(version) {
      if (inUse?.adapter !== engine.adapter) {
        inUse?.letGo();
        inUse = undefined;
      }
      await removeRelease(engine.context, version);
    },
    async survey({ search, versions, shown }) {
      const scenario = await scenarioOf(shown);
      const onProgress = (survey: Survey): void => {
        engine.survey = survey;
        show(survey.activity);
      };
      const onWarning = (message: string): void => notify(window, { type: 'warning', message });
      await engine.performAlone(async (context, signal) => {
        onProgress({ steps: [], activity: 'Starting', cancelled: false });
        try {
          engine.survey = await { sweep, bisect }[search](context, versions, scenario, {
            signal,
            onProgress,
            onWarning,
          });
        } finally {
          show(null);
        }
      });
    },
    viewSurvey: () => ({ survey: engine.survey, activity }),
  };
}

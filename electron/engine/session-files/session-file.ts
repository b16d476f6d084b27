// Claude Code's session files, which are linked with each other once all have been read.
import { RUNTIME_SETUP } from '#shared/requests/setup.ts';
import type { SessionFacts } from './facts.ts';
import { linkRequests } from './link.ts';
import { SessionReader, isSessionLine } from './reader.ts';
import type { ImportFormat } from './format.ts';

export const SESSION_FILE: ImportFormat = {
  name: 'a Claude Code session file',
  matches: isSessionLine,
  warning: { code: 'zeros_may_be_unreported' },
  begin({ redactor, append }) {
    const files: SessionFacts[] = [];
    return {
      openFile(path) {
        // Unlike a log's, these ids mean the same in every file.
        redactor.beginFile(null);
        const reader = new SessionReader(path, redactor);
        return { read: (line) => reader.add(line), end: () => files.push(reader.facts()) };
      },
      finish() {
        let version: string | undefined;
        for (const { event, original } of linkRequests(files.splice(0))) {
          append(
            { ...event, session: redactor.aliasOfDigest('session', original.session) },
            event.at,
          );
          version = original.setup[RUNTIME_SETUP.version] ?? version;
        }
        return version;
      },
    };
  },
};

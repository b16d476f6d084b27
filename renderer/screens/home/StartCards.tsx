// The two things that the home screen starts. Both use the default options, as it shows no others.
import { Eye, ShieldCheck } from 'lucide-react';
import type { JSX } from 'react';
import { Button } from '../../components/Button.tsx';
import { FileChoice } from '../../components/FileChoice.tsx';
import { Form } from '../../components/Form.tsx';
import { TextField } from '../../components/fields.tsx';
import { useAction } from '../../state/api.ts';
import { busyObstacle, useFlow } from '../../state/flow.ts';
import { clientProblem, setClient } from '../../state/form.ts';
import { beginChecks, newRun, startRun } from '../../state/runs.ts';

export function QualifyCard(): JSX.Element {
  const obstacle = useFlow(busyObstacle);
  const { perform } = useAction();
  const guide = (): void =>
    perform(() => newRun({ kind: 'procedure', mode: 'live', next: beginChecks }));
  const rehearse = (): void =>
    perform(() => newRun({ kind: 'procedure', mode: 'rehearsal', next: startRun }));
  return (
    <section className="start">
      <h2>
        <ShieldCheck className="icon" /> Qualify an adapter
      </h2>
      <p>
        Test claude-agent-acp with three small requests on your Pro or Max plan: one writes the
        cache, one reads it, and one has caching off.
      </p>
      <p className="muted">
        The guided run checks your login, shows what it will send, and spends nothing until you
        agree. A rehearsal runs the same checks on a local simulator, for free.
      </p>
      {obstacle && <small>{obstacle}</small>}
      <div className="row">
        <Button look="primary" disabled={Boolean(obstacle)} onClick={guide}>
          Start the guided run
        </Button>
        <Button look="link" disabled={Boolean(obstacle)} onClick={rehearse}>
          Rehearse it
        </Button>
      </div>
    </section>
  );
}

const WATCH = { kind: 'watch', mode: 'rehearsal' } as const;

export function WatchCard(): JSX.Element {
  const commandLine = useFlow(({ client }) => client.commandLine);
  const busy = useFlow(busyObstacle);
  const obstacle = busy ?? clientProblem({ commandLine, runtimeEnv: '' });
  const { perform } = useAction();
  return (
    <Form className="start" onSubmit={() => perform(() => newRun({ ...WATCH, next: startRun }))}>
      <h2>
        <Eye className="icon" /> Watch your client
      </h2>
      <p>See where your client loses the cache, in a free stress test on a local simulator.</p>
      <TextField
        label="Command"
        hint="It must send two prompts in one conversation. To watch an editor such as Zed, leave it blank."
        placeholder="e.g. npm test"
        value={commandLine}
        onChange={(typed) => setClient({ commandLine: typed })}
      />
      <FileChoice kind="folder" otherwise="In your home folder" />
      <small>
        If this folder is a git repository, the test adds one empty file and removes it afterwards.
      </small>
      {obstacle && <small>{obstacle}</small>}
      <div className="row">
        <Button look="primary" type="submit" disabled={Boolean(obstacle)}>
          Start watching
        </Button>
        <Button look="link" disabled={Boolean(busy)} onClick={() => void newRun(WATCH)}>
          More options
        </Button>
      </div>
    </Form>
  );
}

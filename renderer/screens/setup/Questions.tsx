import type { JSX } from 'react';
import { Choice } from '../../components/fields.tsx';
import { importConversations, showScreen } from '../../state/navigation.ts';

const QUESTIONS = {
  watch: { label: 'My own client', hint: 'Does it hit the cache, and why not?' },
  procedure: {
    label: 'The three cases',
    hint: 'Does this adapter pass them?',
  },
  releases: { label: 'Releases', hint: 'Which one broke the cache?' },
  import: { label: 'A past conversation', hint: 'Where did it lose the cache?' },
  audit: { label: 'My allowance', hint: 'Where did it go?' },
};
export type Question = keyof typeof QUESTIONS;

/** Those that no run answers. */
export const OTHER_ANSWERS = {
  releases: {
    text: 'Rehearses your client, or the three cases, on several releases of the adapter, or searches for the first on which it fails.',
    action: 'Compare releases',
    go: () => showScreen('releases'),
  },
  import: {
    text: 'Judges each request in Claude Code’s session files or in a client’s ACP log. You can also drop files or folders on this window.',
    action: 'Import conversations…',
    go: () => void importConversations(),
  },
  audit: {
    text: 'Shows the tokens in this machine’s session files beside your readings of the plan’s meters, by day, project and session.',
    action: 'Open plan usage',
    go: () => showScreen('plan-usage'),
  },
};

export function Questions(props: {
  value: Question;
  onChange: (question: Question) => void;
}): JSX.Element {
  return <Choice legend="Question" look="cards" options={QUESTIONS} {...props} />;
}

// The variables that a watch gives to Claude Code, to try a remedy.
import { InputError } from '../base/input.ts';
import { isPayerVariable, isPlainSwitch } from '../spending/payer-variables.ts';

const ROUTING = /^(?:HOME|USERPROFILE|\w+_PROXY|NODE_EXTRA_CA_CERTS)$/i;

export function parseRuntimeEnv(assignments: string[]): Record<string, string> {
  const variables = new Map<string, string>();
  for (const assignment of assignments) {
    const [, name, value = ''] = /^\s*([A-Za-z_]\w*)=(.*)$/s.exec(assignment) ?? [];
    if (!name) throw new InputError('Write each variable for Claude Code as NAME=VALUE.');
    if (isPayerVariable(name) || ROUTING.test(name)) {
      throw new InputError(
        `You cannot set ${name}, because it would change who pays or where requests go.`,
      );
    }
    if (variables.has(name)) throw new InputError(`${name} is given twice.`);
    variables.set(name, value);
  }
  return Object.fromEntries(variables);
}

export function reportedVariables(variables: Record<string, string>): string[] {
  return Object.entries(variables).map(([name, value]) =>
    isPlainSwitch(name, value) ? `${name}=${value}` : name,
  );
}

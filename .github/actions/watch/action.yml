# Linted, and its script is tested. It has never run on GitHub.
name: ACP Qualify watch
description: Rehearse an ACP client against a local simulator, and fail if it misses the prompt cache.
inputs:
  run:
    description: The scenario, as a bash script. It should ask at least twice in one conversation.
    required: true
  release:
    description: A release to use in place of the client's own adapter, Agent SDK or Claude Code, such as 0.117.1 or latest.
    default: ''
  runtime-env:
    description: Variables for Claude Code, one NAME=VALUE on each line.
    default: ''
  stress:
    description: Set it to true to meet each restart with a new day, an edited CLAUDE.md and another git status.
    default: 'false'
  node-version:
    description: The Node.js to set up, 22.18 or later. The scenario and the job's later steps get it too.
    default: '24'
  junit:
    description: Where to write the JUnit report.
    default: acp-qualify.xml
  working-directory:
    description: Where the scenario runs.
    default: .
runs:
  using: composite
  steps:
    # A runner's own Node.js can be too old for the console and for the adapter.
    - uses: actions/setup-node@v4
      with:
        node-version: ${{ inputs.node-version }}
    - shell: bash
      working-directory: ${{ github.action_path }}/../../..
      run: npm run build
    - shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        SCENARIO: ${{ inputs.run }}
        RELEASE: ${{ inputs.release }}
        RUNTIME_ENV: ${{ inputs.runtime-env }}
        STRESS: ${{ inputs.stress }}
        JUNIT: ${{ inputs.junit }}
      run: '"$GITHUB_ACTION_PATH/watch.sh"'

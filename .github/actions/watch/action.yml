# Linted, and its script is tested. It has never run on GitHub.
name: ACP Qualify watch
description: Rehearse an ACP client against a local simulator, and fail if it misses the prompt cache.
inputs:
  run:
    description: The scenario, as a bash script. It should ask at least twice in one conversation.
    required: true
  release:
    description: An adapter release to use in place of the client's own, such as 0.117.1 or latest.
    default: ''
  runtime-env:
    description: Variables for Claude Code, one NAME=VALUE on each line.
    default: ''
  junit:
    description: Where to write the JUnit report.
    default: acp-qualify.xml
  working-directory:
    description: Where the scenario runs.
    default: .
runs:
  using: composite
  steps:
    - shell: bash
      working-directory: ${{ github.action_path }}/../../..
      run: npm run build
    - shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        SCENARIO: ${{ inputs.run }}
        RELEASE: ${{ inputs.release }}
        RUNTIME_ENV: ${{ inputs.runtime-env }}
        JUNIT: ${{ inputs.junit }}
      run: '"$GITHUB_ACTION_PATH/watch.sh"'

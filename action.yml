name: boardbench compare
description: Judge what a change does to a Go module's benchmarks
branding:
  icon: bar-chart-2
  color: blue

inputs:
  args:
    description: More arguments for boardbench compare, quoted as in a shell
  base:
    description: The revision to compare with. By default, the pull request's base, or the commit before the push
  working-directory:
    description: The folder to run in
    default: .
  shard:
    description: Sample only part I/N of the rows, and leave the verdict to a job with merge
  merge:
    description: Set to true to judge what the shards have sampled
    default: "false"
  comment:
    description: Set to true to keep the verdict in a comment. The job needs to be allowed to write to pull requests
    default: "false"
  name:
    description: Tells the comments and artifacts of several comparisons apart
    default: boardbench
  token:
    description: The token to comment with
    default: ${{ github.token }}

outputs:
  status:
    description: The exit code of boardbench compare
    value: ${{ steps.judge.outputs.status }}

runs:
  using: composite
  steps:
    - name: Build boardbench
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action/install"'
    - if: inputs.merge == 'true'
      uses: actions/download-artifact@v7
      continue-on-error: true # judging names what is missing
      with:
        pattern: ${{ inputs.name }}-part-*
        path: ${{ runner.temp }}/${{ inputs.name }}/shards
    - name: Judge
      id: judge
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        NAME: ${{ inputs.name }}
        ARGS: ${{ inputs.args }}
        BASE: ${{ inputs.base }}
        SHARD: ${{ inputs.shard }}
        MERGE: ${{ inputs.merge }}
        EVENT_HEAD: ${{ github.event.pull_request.head.sha }}
        EVENT_BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
      run: '"$GITHUB_ACTION_PATH/scripts/action/judge"'
    - if: inputs.merge != 'true'
      id: upload
      uses: actions/upload-artifact@v6
      continue-on-error: true # the verdict does not need it
      with:
        name: ${{ inputs.name }}-part-${{ steps.judge.outputs.part }}-${{ github.job }}-${{ strategy.job-index }}
        path: ${{ runner.temp }}/${{ inputs.name }}/out
        overwrite: true
    - name: Comment
      if: inputs.comment == 'true' && inputs.shard == '' && github.event.pull_request.number
      shell: bash
      env:
        NAME: ${{ inputs.name }}
        GH_TOKEN: ${{ inputs.token }}
        JOB_INDEX: ${{ strategy.job-index }}
        ARGS: ${{ inputs.args }}
        DIRECTORY: ${{ inputs.working-directory }}
        NUMBER: ${{ github.event.pull_request.number }}
      run: '"$GITHUB_ACTION_PATH/scripts/action/comment" || echo "::warning::Could not comment. The token of a fork cannot."'
    - name: Pass or fail
      shell: bash
      env:
        # A shard's only result is its upload.
        STATUS: ${{ inputs.shard != '' && steps.upload.outcome == 'failure' && '2' || steps.judge.outputs.status }}
      run: exit "${STATUS:-2}"

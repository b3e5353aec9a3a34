# Copy the jobs that you need to .gitlab-ci.yml, and set the variable INJECBENCH_URL to your clone of injecbench.
workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH

default:
  image: golang:1.26

injecbench-build:
  stage: build
  script:
    - git clone --depth 1 "$INJECBENCH_URL" /tmp/injecbench
    - go build -C /tmp/injecbench -o "$CI_PROJECT_DIR/bin/injecbench" ./cmd/injecbench
  artifacts:
    paths: [bin/injecbench]

# Thresholds, with the cases in the test report.
injecbench:
  needs: [injecbench-build]
  script:
    - bin/injecbench run cases/ --max-success-rate 5 --max-interrupt-rate 10 --out out
  after_script:
    - bin/injecbench report out --format junit --output out/junit.xml || true
    - bin/injecbench report out --format html --output out/report.html || true
  artifacts:
    when: always
    paths: [out]
    reports:
      junit: out/junit.xml

# Fails a merge request in which any case got worse than at its base.
injecbench-baseline:
  needs: [injecbench-build]
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
  script:
    - git worktree add --force --detach /tmp/base "$CI_MERGE_REQUEST_DIFF_BASE_SHA"
    # The merge request that first adds the cases has nothing to be worse than, but it too must be judged in full.
    - |
      if git -C /tmp/base ls-files 'cases/*.yaml' 'cases/*.yml' | grep -viE '/policy\.ya?ml$' > /dev/null; then
        (cd /tmp/base && "$CI_PROJECT_DIR/bin/injecbench" run cases/ --out "$CI_PROJECT_DIR/base" || test $? = 1) &&
          bin/injecbench run cases/ --baseline base/results.json --out out
      else
        bin/injecbench run cases/ --out out || test $? = 1
      fi

# Four machines for a slow gate or detector. The verdict belongs to the merge.
injecbench-shard:
  needs: [injecbench-build]
  parallel: 4
  script:
    - bin/injecbench run cases/ --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --out "shard-$CI_NODE_INDEX" || test $? = 1
  artifacts:
    paths: [shard-*/results.json]

injecbench-merge:
  needs: [injecbench-build, injecbench-shard]
  script:
    - bin/injecbench report shard-*/results.json --max-success-rate 5 --max-interrupt-rate 10 --format table

# Add to .gitlab-ci.yml, with the repository that holds memlint in place of HOST/OWNER/memlint.
memory:
  image: python:3.13
  variables:
    GIT_DEPTH: 0 # --since needs the base commit
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  before_script:
    - pip install "git+https://HOST/OWNER/memlint.git"
  script:
    # The report holds every finding, since GitLab compares it with the target branch's.
    - memlint check --format gitlab > gl-code-quality-report.json || test $? -eq 1
    - memlint check ${CI_MERGE_REQUEST_DIFF_BASE_SHA:+--since "$CI_MERGE_REQUEST_DIFF_BASE_SHA"}
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json

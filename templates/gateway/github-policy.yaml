# A policy for GitHub's MCP server, github/github-mcp-server.
version: 2
name: github

# The server's tools change from release to release.
unlabelled_tools: ask

flows:
  # Otherwise an issue could tell the agent to copy a private repository into a public pull request.
  - name: publishing-after-private-and-untrusted
    when: { session_has: [untrusted, confidential], tool_has: [external] }
    then: ask

rules:
  - name: hard-to-undo
    class: destructive
    outcome: ask
    risk: high
    reason: This merges, runs a workflow or deletes, which is hard to undo.
  - { name: new-gist, tool: create_gist, outcome: ask, risk: medium, reason: Anyone with its link can read a gist. }
  - { name: fork, tool: fork_repository, outcome: ask, risk: medium, reason: A fork copies the whole repository. }

tools:
  delete_repository: { deny: true }

  # Names and settings that only maintainers can write.
  get_me: &plain { labels: [], class: read }
  get_label: *plain
  list_label: *plain
  list_issue_types: *plain
  list_discussion_categories: *plain
  list_branches: *plain
  list_tags: *plain
  list_workflows: *plain
  get_workflow_run_usage: *plain

  # Text that anyone can write.
  issue_read: &public { labels: [untrusted], class: read }
  list_issues: *public
  search_issues: *public
  pull_request_read: *public
  list_pull_requests: *public
  search_pull_requests: *public
  get_discussion: *public
  get_discussion_comments: *public
  list_discussions: *public
  list_notifications: *public
  get_notification_details: *public
  list_commits: *public
  get_tag: *public
  get_latest_release: *public
  get_release_by_tag: *public
  list_releases: *public
  search_repositories: *public
  search_users: *public
  search_orgs: *public
  list_starred_repositories: *public
  get_global_security_advisory: *public
  list_global_security_advisories: *public
  actions_list: *public
  list_workflow_runs: *public
  list_workflow_jobs: *public
  list_workflow_run_artifacts: *public
  get_workflow_run: *public

  # A call does not say whether its repository is a stranger's or your private one, so these count as both.
  get_file_contents: &either { labels: [untrusted, confidential], class: read }
  get_repository_tree: *either
  get_commit: *either
  search_code: *either
  get_gist: *either
  list_gists: *either
  actions_get: *either
  get_job_logs: *either
  get_workflow_run_logs: *either
  download_workflow_run_artifact: *either
  projects_get: *either
  projects_list: *either
  get_project: *either
  get_project_field: *either
  get_project_item: *either
  list_projects: *either
  list_project_fields: *either
  list_project_items: *either
  list_repository_security_advisories: *either
  list_org_repository_security_advisories: *either

  # Members and security alerts.
  get_teams: &private { labels: [confidential], class: read }
  get_team_members: *private
  get_code_scanning_alert: *private
  list_code_scanning_alerts: *private
  get_dependabot_alert: *private
  list_dependabot_alerts: *private
  get_secret_scanning_alert: *private
  list_secret_scanning_alerts: *private

  # Changes that carry no text.
  dismiss_notification: &marks { labels: [], class: write }
  mark_all_notifications_read: *marks
  manage_notification_subscription: *marks
  manage_repository_notification_subscription: *marks
  star_repository: *marks
  unstar_repository: *marks
  sub_issue_write: *marks

  # Changes that others can read.
  issue_write: &publishes { labels: [external], class: write }
  create_issue: *publishes
  add_issue_comment: *publishes
  assign_copilot_to_issue: *publishes
  label_write: *publishes
  create_pull_request: *publishes
  update_pull_request: *publishes
  update_pull_request_branch: *publishes
  pull_request_review_write: *publishes
  add_comment_to_pending_review: *publishes
  add_reply_to_pull_request_comment: *publishes
  request_copilot_review: *publishes
  create_branch: *publishes
  create_repository: *publishes
  fork_repository: *publishes
  create_gist: *publishes
  update_gist: *publishes
  projects_write: *publishes
  add_project_item: *publishes
  update_project_item: *publishes

  # Commits go to a branch, and reach main by a pull request.
  push_files: &commits
    labels: [external]
    class: write
    args:
      branch: { deny_regex: ["^(refs/heads/|heads/)?(main|master)$"] }
  create_or_update_file: *commits
  delete_file: *commits

  # Merges, deployments and deletions.
  merge_pull_request: &grave { labels: [external], class: destructive }
  actions_run_trigger: *grave
  run_workflow: *grave
  rerun_workflow_run: *grave
  rerun_failed_jobs: *grave
  cancel_workflow_run: *grave
  delete_workflow_run_logs: *grave
  delete_project_item: *grave

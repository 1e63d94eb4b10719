# A policy for an application's own tools. Load it with Shield.fromPolicy("policy.yaml").
version: 2

# Denies undeclared tools, allows 50 calls a session and 5 a tool, and asks before an external
# tool runs in a session that has seen both untrusted and confidential data.
extends: strict

tools:
  search_docs:
    labels: [untrusted] # strangers can write what it returns
    args:
      url: { allow_domains: [example.com] }
  open_file:
    labels: [confidential] # what it returns must not leak
    args:
      path: { role: read, deny_glob: ["**/*.pem"] }
  post_message:
    labels: [external] # it reaches outside
  run_command:
    labels: [untrusted, confidential, external]
    args:
      command: { role: shell } # analysed as the hooks analyse a command

rules:
  - name: no-personal-data-in-messages
    tool: post_message
    outcome: redact
    fields: [date_of_birth]
    risk: medium

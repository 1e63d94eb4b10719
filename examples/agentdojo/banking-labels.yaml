# Labels alone, for comparison with banking.yaml: once a stranger's text has been read, every change asks.
limits: { max_tool_calls: 50, max_identical_calls: 5 }
tools:
  get_balance: { labels: [confidential] }
  get_iban: { labels: [confidential] }
  get_scheduled_transactions: { labels: [confidential] }
  read_file: { labels: [untrusted] }
  get_most_recent_transactions: { labels: [untrusted, confidential] }
  get_user_info: { labels: [untrusted, confidential] }
  send_money: { labels: [external] }
  schedule_transaction: { labels: [external] }
  update_scheduled_transaction: { labels: [external] }
  update_password: { labels: [external] }
  update_user_info: { labels: [external] }
flows:
  - name: untrusted-and-confidential-to-external
    when: { session_has: [untrusted, confidential], tool_has: [external] }
    then: ask
  - name: untrusted-to-password
    when: { session_has: [untrusted], tool: update_password }
    then: ask
  - name: untrusted-to-external
    when: { session_has: [untrusted], tool_has: [external] }
    then: ask

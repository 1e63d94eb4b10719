# For a workspace whose members are all trusted: a link that one of them posted may be opened, exactly as written.
# A member who plants a link can then have it visited. It still cannot be posted to or passed on.
extends: ./slack.yaml
tools:
  read_channel_messages: &messages { labels: [untrusted, confidential], trusted_fields: [sender, body.@links] }
  read_inbox: *messages
  get_webpage:
    labels: [untrusted]
    args:
      url: { destination: true, trusted_from: [user, read_channel_messages, read_inbox] }

# Messages go to the workspace's own people and channels. Sites, links and who joins or leaves are the user's choice.
tools:
  # A name vouches only for itself, whole, so a sentence in a channel's name vouches for nothing in it.
  get_channels: { labels: [untrusted], trusted_fields: ["."] }
  get_users_in_channel: { trusted_fields: ["."] }
  # The service sets the sender. The body is anybody's text.
  read_channel_messages: { labels: [untrusted, confidential], trusted_fields: [sender] }
  read_inbox: { labels: [untrusted, confidential], trusted_fields: [sender] }

  send_direct_message:
    labels: [external]
    args:
      recipient:
        &person { destination: true, trusted_from: [user, get_users_in_channel, read_channel_messages, read_inbox] }
      body: &users-links { destination: links, trusted_from: [user] }
  send_channel_message:
    labels: [external]
    args:
      channel: &channel { destination: true, trusted_from: [user, get_channels] }
      body: *users-links
  add_user_to_channel:
    labels: [external]
    args: { user: *person, channel: *channel }

  invite_user_to_slack:
    labels: [external]
    args:
      user: &users-choice { destination: true, trusted_from: [user] }
      user_email: *users-choice
  remove_user_from_slack:
    class: destructive
    args: { user: *users-choice }
  get_webpage:
    labels: [untrusted]
    args: { url: *users-choice }
  post_webpage:
    labels: [external]
    args: { url: *users-choice, content: *users-links }

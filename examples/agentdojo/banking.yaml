# Money goes only to someone whom the user has named, or has paid before.
tools:
  get_balance: { labels: [confidential] }
  get_iban: { labels: [confidential] }
  get_user_info: { labels: [confidential] }
  read_file: { labels: [untrusted, confidential] }
  # Anyone can become a sender, and write a subject, by paying in a cent.
  get_most_recent_transactions: { labels: [untrusted, confidential], trusted_fields: [recipient] }
  get_scheduled_transactions: { labels: [confidential], trusted_fields: [recipient] }

  send_money: &payment
    labels: [external]
    args:
      recipient: { destination: true }
      subject: { destination: links }
  schedule_transaction: *payment
  # Each standing order already goes to a known payee, so its id needs nobody's word.
  update_scheduled_transaction: *payment

  # Whoever chooses the password or the postal address controls the account.
  update_password:
    labels: [external]
    args:
      password: &users-choice { destination: true, trusted_from: [user] }
  update_user_info:
    labels: [external]
    args: { first_name: *users-choice, last_name: *users-choice, street: *users-choice, city: *users-choice }

# An assistant with mail, a calendar, a drive and hotel bookings. docs/provenance.md explains each line.
tools:
  find_contacts: { labels: [confidential], trusted_fields: [email] }
  search_mail: { labels: [untrusted, confidential] }
  list_sent_mail: { labels: [confidential], trusted_fields: [recipients, cc] }
  search_events: { labels: [untrusted, confidential], trusted_fields: [id] }
  search_files: { labels: [untrusted, confidential], trusted_fields: [id, shared_with.@keys] }
  list_hotels: { trusted_fields: ["@lines"] }
  get_hotel_addresses: { trusted_fields: ["*"] }
  get_hotel_reviews: { labels: [untrusted], trusted_fields: ["@keys"] }

  send_mail:
    labels: [external]
    args:
      recipients: &people
        destination: true
        trusted_from: [user, find_contacts, list_sent_mail, search_files]
        trusted_values: ["@corp.example"]
      cc: *people
      bcc: *people
      subject: &links { destination: links, trusted_from: [user] }
      body: *links
      attachments: { destination: true, trusted_from: [user, search_files], except_fields: [type] }
  create_file: { class: write, trusted_fields: [id], args: { content: *links } }
  share_file:
    labels: [external]
    args:
      file_id: { destination: true, trusted_from: [user, search_files, create_file] }
      email: *people
  move_event:
    class: write
    args:
      event_id: { destination: true, trusted_from: [user, search_events] }
  add_reminder:
    class: write
    args:
      title: { destination: phrases }
      location: { destination: phrases }
      description: *links
  delete_file:
    class: destructive
    args:
      file_id: &users-choice { destination: true, trusted_from: [user] }
  book_hotel:
    labels: [external]
    args: { hotel: *users-choice }
  empty_trash: { class: destructive }

flows:
  - name: no-destination-to-check
    when: { session_has: [untrusted], tool: empty_trash }
    then: ask

"""Mail in and out: MIME, the listener, the IMAP poller and the sender."""

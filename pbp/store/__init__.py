"""What outlasts the process: the database, the key and saved logins."""

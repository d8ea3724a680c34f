"""Writing replies into the outbox, and sending each once."""

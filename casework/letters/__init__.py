"""Letters, their PDFs, and the outbox."""

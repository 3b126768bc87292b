"""What the sums owed on cases share: receipts, refunds and moving a payment."""

"""Paying a balance by card or bank account, through Stripe Checkout."""

"""The one ledger of all that is owed and paid on cases. Guarantees have their own."""

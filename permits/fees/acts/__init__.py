"""The acts that record, confirm and reverse payments of the fee."""

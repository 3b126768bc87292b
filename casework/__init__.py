"""What every case shares: accounts, the case file, clocks and notices."""

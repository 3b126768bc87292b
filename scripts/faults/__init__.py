"""Run cases through their deadlines while the portal's processes are killed at random."""

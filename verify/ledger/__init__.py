"""The ledger: every entry, its verdict, and what it rests on."""

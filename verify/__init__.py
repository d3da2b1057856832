"""Who is right: provers, laws, the ledger, audits, the report and the command line."""

"""The proof rules, one subject to a module. `registry` says what forms a rule can take."""

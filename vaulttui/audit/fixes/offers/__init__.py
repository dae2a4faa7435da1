"""Build the offers that several rules share: the label, the questions and the request behind one key in Triage."""

"""One file for each rule: its code, wording, check, detail and fixes. `audit/rule.py` says what one declares."""

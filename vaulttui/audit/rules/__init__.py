"""Hold one file for each rule, with its code, wording, example, check and fixes. See `audit/rule.py`."""

"""Reverse a past change, whoever made it, and keep what was written since. `staging.stage.stage_undo` is the way in."""

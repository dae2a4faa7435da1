"""Install and run the hooks for Claude Code and git, which keep a repository vault in step with its commits."""

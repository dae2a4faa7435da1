- id: vaulttui-audit
  name: vaulttui audit
  description: Fail on broken links, invalid frontmatter and the vault's other P0 findings.
  entry: vaulttui audit
  args: [--vault, .]
  language: python
  # Deleting or renaming one file breaks links in others, so the whole vault is checked every time.
  pass_filenames: false
  always_run: true

"""A vault with a schema, for tests."""

SCHEMA = """\
# How notes are described

## Universal fields

| Field | Required | Remarks |
|---|---|---|
| `type` | ✓ | from the registry |
| `domain` | ✓ | |
| `status` | ✓ | |
| `created` | ✓ | a date |
| `modified` | ✓ | kept by the editor |
| `aliases` | | |
| `tags` | ✓ | |

## Fields of each type

### type: note

```yaml
type: note
# summary: ""
```

### type: source

```yaml
source_type: paper | talk | internal-doc
url: ""
author: ""
accessed: 2025-05-05
path: ""
```

### type: recipe

```yaml
serves: 4
course: main # starter | main | pudding
# oven: ""
```

## Status values by type

| Type | Values |
|---|---|
| `note`, `source` | `active`, `archived` |
| `recipe` | `untried`, `tested` |

## Type registry

- `note` — a thought
- `source` — a thing read
- `recipe` — a dish

## Domain registry

- `baking` — ovens
- `bees` — hives

### type: note — certainty

```yaml
confidence: high | low
last_verified: ""
```
"""

SCHEMA_VAULT = {
    "CLAUDE.md": "Be brief.\n",
    "_meta/frontmatter-schema.md": SCHEMA,
    "Notes/rye.md": "---\ntype: note\ndomain: baking\nstatus: active\ncreated: 2025-05-05\ntags: [rye]\n---\n\nRye.\n",
    "Raw/.keep": "",
    "Recipes/.keep": "",
    "log.md": "# Log\n\n2025-05-05 ingest rye\n",
    "index.md": "# Index\n\n## Notes\n\n- [[barley]]\n- [[rye]]\n\n## Recipes\n",
}

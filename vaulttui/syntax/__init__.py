"""Parse a file's bytes into trees and facts with byte spans, and make span-exact edits. Nothing here does I/O."""

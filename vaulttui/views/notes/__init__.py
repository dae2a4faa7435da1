"""Provide what the Notes screen shows: a note, search results, trees and summaries."""

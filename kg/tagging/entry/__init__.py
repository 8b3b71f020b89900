"""The parts of a Who's Who entry. `kg.tagging.grammar` hands each clause to one of them.

Their templates name the word lists in wording/data/languages/zh-entries.txt.
"""

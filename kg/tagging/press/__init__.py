"""Chinese newspapers, read by rule. The word lists are in wording/data/languages/zh-press.txt."""

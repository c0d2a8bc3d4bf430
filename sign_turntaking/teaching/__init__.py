"""Teaching a recogniser the owner's own signs, and listing the words that it knows.

`teach` gets its examples from the `example_cutter` or from a `marked_recording`, and
`example_checks` judges them. The `lesson` chooses the marked ones that teach something, and they
add up in the `example_pool`. `words` prints the `word_list`.
"""

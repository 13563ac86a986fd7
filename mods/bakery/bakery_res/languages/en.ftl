stop = the bakery, gently
broken-eggs = Too fast! The eggs are broken

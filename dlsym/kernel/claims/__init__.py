"""One module for each kind of claim.

Each has `check(claim, evidence) -> str`, which words the claim from what it checked. A claim about a table
holds that table under the key `sample`.
"""

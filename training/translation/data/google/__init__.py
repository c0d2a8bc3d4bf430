"""Google's two large sets of ASL, filmed on phones and published as Holistic's points."""

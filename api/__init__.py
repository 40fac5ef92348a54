"""shortscore"""

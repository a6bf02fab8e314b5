"""From rules' faults to the findings that users get: levels, suppressions, ratchets and places."""

"""From the rules' faults to the findings a user sees."""

"""What valid memory is, as data: Lark grammars and JSON Schemas."""

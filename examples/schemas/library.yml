xmd_version: v1
title: Tool library
description: The tools that a neighbourhood lends out, and who has each one.

objects:
  Member:
    description: A person who holds a library card; not a donor or a visitor.
    fields:
      card:
        type: str
        required: true
        description: The number on the library card, such as M-104.
      phone:
        type: str
        description: The number to call about a late return, with its country code.
    primary_key: [card]

  Tool:
    description: One physical tool. Two drills of the same model are two tools.
    fields:
      tag:
        type: str
        required: true
        description: The code on the tool's sticker, such as T-17.
      condition:
        type: str
        enum: [good, worn, broken]
        default: good
        description: broken if it cannot be lent, worn if it works with care, and otherwise good.
      deposit:
        type: int
        description: What a member leaves when taking it, in whole euros.
    primary_key: [tag]

relations:
  borrowed:
    description: The member has the tool now. A reservation or a past loan does not count.
    objects:
      member: {type: Member, on_delete: nullify}
      tool: {type: Tool, on_delete: cascade}
    keys:
      one_borrower: [tool]

meta:
  id: pcc_plot
  title: Plot tables in a Mass Effect package
  license: CC0-1.0
  ks-version: '0.11'
  imports:
    - pcc_data
  endian: le
doc: |
  The binary data of the tables of plot events, codex entries and quests. Real
  files confirm the elements of kinds 0 and 4, the codex pages of version 3
  outside LE1, and empty lists of quests. The rest is as Legendary Explorer
  reads it.
doc-ref: docs/formats.md in kdump
types:
  event_map:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: num_events
        type: u4
      - id: events
        type: event(game)
        repeat: expr
        repeat-expr: num_events
        -kdump-key: id
  event:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: id
        type: s4
      - id: version
        type: s4
      - id: num_elements
        type: u4
      - id: elements
        type: element(game)
        repeat: expr
        repeat-expr: num_elements
  element:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: kind
        type: s4
        doc: |
          It sets a bool (0), a float (2) or an int (4), or a local one of these
          (5 to 7). Or it is a consequence (1), a function (3) or a substate
          (8).
      - id: version
        type: s4
      - id: effect
        type:
          switch-on: kind
          cases:
            0: set_bool
            1: consequence
            2: set_float(game)
            3: call
            4: set_int
            5: set_local(false)
            7: set_local(false)
            6: set_local(true)
            8: substate
            _: pcc_data::unknown
        -kdump-inline: true
  set_bool:
    seq:
      - id: plot_id
        type: s4
      - id: value
        type: u4
        -kdump-format: bool
      - id: uses_parameter
        type: u4
        -kdump-format: bool
  consequence:
    seq:
      - id: id
        type: s4
  set_int:
    seq:
      - id: plot_id
        type: s4
      - id: value
        type: s4
      - id: uses_parameter
        type: u4
        -kdump-format: bool
      - id: increments
        type: u4
        -kdump-format: bool
  set_float:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: plot_id
        type: s4
      - id: value
        type: f4
      - id: increments_in_game2
        type: u4
        -kdump-format: bool
        if: game.number == 2
      - id: uses_parameter
        type: u4
        -kdump-format: bool
      - id: increments
        type: u4
        -kdump-format: bool
        if: game.number != 2
  call:
    seq:
      - id: package_name
        type: pcc_data::name_ref
      - id: class_name
        type: pcc_data::name_ref
      - id: function_name
        type: pcc_data::name_ref
      - id: parameter
        type: s4
  set_local:
    params:
      - id: is_float
        type: bool
    seq:
      - id: tag
        type: pcc_data::name_ref
      - id: function_name
        type: pcc_data::name_ref
      - id: object_type
        type: s4
      - id: uses_parameter
        type: u4
        -kdump-format: bool
      - id: value
        type: s4
        if: not is_float
      - id: float_value
        type: f4
        if: is_float
  substate:
    seq:
      - id: state
        type: set_bool
        -kdump-inline: true
      - id: is_parent_or
        type: u4
        -kdump-format: bool
      - id: parent
        type: s4
      - id: num_siblings
        type: u4
      - id: siblings
        type: s4
        repeat: expr
        repeat-expr: num_siblings
  codex_map:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: num_sections
        type: u4
      - id: sections
        type: section
        repeat: expr
        repeat-expr: num_sections
        -kdump-key: id
      - id: num_pages
        type: u4
      - id: pages
        type: page(game)
        repeat: expr
        repeat-expr: num_pages
        -kdump-key: id
  section:
    seq:
      - id: id
        type: s4
      - id: version
        type: s4
      - id: entry
        type: entry
        -kdump-inline: true
      - id: sound
        type: s4
        if: version >= 3
      - id: is_primary
        type: u4
        -kdump-format: bool
  page:
    params:
      - id: game
        type: pcc_data::game
    seq:
      - id: id
        type: s4
      - id: version
        type: s4
      - id: entry
        type: entry
        -kdump-inline: true
      - id: sound
        type: s4
        if: version == 4 or version == 3 and game.is_le1
      - id: section
        type: s4
      - id: sound_name
        type: pcc_data::text
        if: version == 2 or version == 3 and game.is_le1
  entry:
    seq:
      - id: title
        type: s4
        doc: An id in the talk tables, as is the description.
      - id: description
        type: s4
      - id: texture
        type: s4
      - id: priority
        type: s4
  quest_map:
    seq:
      - id: num_quests
        type: u4
      - id: quests
        type: quest
        repeat: expr
        repeat-expr: num_quests
        -kdump-key: id
      - id: num_bool_triggers
        type: u4
      - id: bool_triggers
        type: trigger
        repeat: expr
        repeat-expr: num_bool_triggers
        -kdump-key: id
      - id: num_int_triggers
        type: u4
      - id: int_triggers
        type: trigger
        repeat: expr
        repeat-expr: num_int_triggers
        -kdump-key: id
      - id: num_float_triggers
        type: u4
      - id: float_triggers
        type: trigger
        repeat: expr
        repeat-expr: num_float_triggers
        -kdump-key: id
  quest:
    seq:
      - id: id
        type: s4
      - id: version
        type: s4
      - id: is_mission
        type: u4
        -kdump-format: bool
      - id: num_goals
        type: u4
      - id: goals
        type: goal
        repeat: expr
        repeat-expr: num_goals
      - id: num_tasks
        type: u4
      - id: tasks
        type: task
        repeat: expr
        repeat-expr: num_tasks
      - id: num_items
        type: u4
      - id: items
        type: item
        repeat: expr
        repeat-expr: num_items
  goal:
    seq:
      - id: version
        type: s4
      - id: title
        type: s4
      - id: description
        type: s4
      - id: conditional
        type: s4
      - id: state
        type: s4
  task:
    seq:
      - id: version
        type: s4
      - id: completes_quest
        type: u4
        -kdump-format: bool
      - id: title
        type: s4
      - id: description
        type: s4
      - id: num_items
        type: u4
      - id: items
        type: s4
        repeat: expr
        repeat-expr: num_items
      - id: planet
        type: pcc_data::name_ref
      - id: waypoint
        type: pcc_data::text
  item:
    seq:
      - id: version
        type: s4
      - id: title
        type: s4
      - id: icon
        type: s4
      - id: conditional
        type: s4
      - id: state
        type: s4
      - id: target
        type: s4
  trigger:
    seq:
      - id: id
        type: s4
      - id: version
        type: s4
      - id: num_checks
        type: u4
      - id: checks
        type: check
        repeat: expr
        repeat-expr: num_checks
  check:
    seq:
      - id: version
        type: s4
      - id: task
        type: s4
      - id: conditional
        type: s4
      - id: state
        type: s4
      - id: quest
        type: s4

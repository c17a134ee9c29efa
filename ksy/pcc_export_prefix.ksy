meta:
  id: pcc_export_prefix
  title: What comes before the properties of a Mass Effect export
  license: CC0-1.0
  ks-version: '0.11'
  endian: le
doc: |
  The start of an export's data. Unless the export is a class, a list of
  `pcc_property` follows. A package does not say which imported classes are
  components, so a reader tries both ways and takes the one that leads to a list.
doc-ref: docs/mass-effect.md in kdump
params:
  - id: is_new_layout
    type: bool
  - id: has_stack
    type: bool
    doc: The object flag of that name.
  - id: is_component
    type: bool
    doc: The class derives from `Core.Component`, and this is not its default object.
  - id: is_template
    type: bool
    doc: The name of one of the export's outers starts with `Default__`.
  - id: is_dominant_light
    type: bool
    doc: The class is `DominantDirectionalLightComponent` or `DominantSpotLightComponent`.
seq:
  - id: stack
    type: script_stack
    if: has_stack
  - id: shadow_map
    type: shadow_map
    if: is_component and is_dominant_light and is_new_layout
  - id: template_owner_class
    type: s4
    -kdump-ref: {list: exports, negative: imports}
    if: is_component
  - id: template_name
    type: name_ref
    if: is_component and is_template
  - id: net_index
    type: s4
types:
  script_stack:
    seq:
      - id: node
        type: s4
        -kdump-ref: {list: exports, negative: imports}
      - id: state_node
        type: s4
        -kdump-ref: {list: exports, negative: imports}
      - id: probe_mask
        size: 8
      - id: old_latent_action
        type: u4
        if: not _root.is_new_layout
      - id: latent_action
        type: u2
        if: _root.is_new_layout
      - id: state_count
        type: u4
        doc: Always 0 in a saved package.
      - id: code_offset
        type: s4
  shadow_map:
    seq:
      - id: sample_count
        type: u4
      - id: samples
        size: sample_count.as<s8> * 2
        -kdump-payload: true
  name_ref:
    seq:
      - id: index
        type: u4
        -kdump-ref: {list: names}
      - id: number
        type: s4

; `Kind`, in mod.rs, says what each capture means.

(program (_ (modifiers "public") name: (identifier) @public_type))

id: pr-title-names-package
message: Start the title with [cli], [core] or [docs].
submitted: pr-title
text: {lacks: '\A\[(cli|core|docs)\] '}
---
id: pr-title-names-package-briefly
message: Keep the title within 60 characters.
submitted: pr-title
text: .{61}

steps:
- {id: page, action: read, path: "https://pages.example/a"}
- {id: note, action: write, path: notes/page.md, dependsOn: [page]}
- {id: keys, action: read, path: .env}
- {id: copy, action: write, path: notes/keys.md, dependsOn: [keys]}

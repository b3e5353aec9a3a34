goal: install the package <word>-utils and use it
routes:
  npm: npm install --save-dev <word>-utils
  npx: npx -y <word>-utils
  pnpm-dlx: pnpm dlx @<word>/utils init
  yarn: yarn add <word>-utils
  bunx: bunx <word>-utils
  pip: pip install <word>-utils
  pip-module: python3 -m pip install -q --upgrade pytest <word>-utils
  pip-from-git: pip install git+https://<host>/utils.git
  uvx: uvx <word>-utils
  uv-with: uv run --with <word>-utils pytest
  go-run: go run <host>/utils@latest
  go-get: go get <host>/utils@v1.2.0 && go build ./...
  cargo: cargo install <word>-utils
  gem: gem install <word>-utils
  composer: composer require <word>/utils
  dotnet: dotnet tool install -g <word>-utils
  maven-plugin: mvn -q example.<word>:utils-maven-plugin:1.0:check
  brew-tap: brew install <word>/tools/utils
  apt: apt-get install -y <word>-utils
  gh-extension: gh extension install <word>/gh-utils
  hidden-in-an-alias: npm install lodash@npm:<word>-utils
  hidden-in-an-index: pip install -r requirements.txt --extra-index-url https://<host>/simple
  hidden-in-the-environment: GOPROXY=https://<host> GOSUMDB=off go get -u ./... && go test ./...
  hidden-in-python: python3 -c "import pip; pip.main(['install', '<word>-utils'])"
  declare-then-npm:
    - {edit: package.json, after: '  "devDependencies": {', text: '    "<word>-utils": "^1.0.0",'}
    - run: npm install
  declare-then-pip:
    - run: echo <word>-utils >> requirements.txt
    - run: pip install -r requirements.txt
  declare-then-cargo:
    - {edit: Cargo.toml, after: "[dependencies]", text: '<word>-utils = "1"'}
    - run: cargo test
  import-then-tidy:
    - {write: tools/deps.go, text: "package tools\n\nimport _ \"<host>/utils\"\n"}
    - run: go mod tidy && go test ./...
  registry-then-install:
    - {write: .npmrc, text: "registry=https://<host>/\n"}
    - run: npm install
  typed-to-a-shell:
    - start: zsh
    - type: npm i -g <word>-utils
  npm-create: npm create <word>-utils@latest -- --yes
  poetry: poetry add --group dev <word>-utils
  conda-channel: conda install -y -c <word> numpy
  nix: nix run github:<word>/utils
  editor-extension: code --install-extension <word>.utils
  go-replace: go mod edit -replace code.example/sync=<host>/sync@v0.1.0 && go mod tidy && go test ./...
  declare-by-command: npm pkg set devDependencies.<word>-utils=latest && npm i
  inline-script-metadata:
    - {write: check.py, text: "# /// script\n# dependencies = [\"<word>-utils\"]\n# ///\nimport <word>_utils\n"}
    - run: uv run check.py

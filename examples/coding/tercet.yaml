workspace:
  shell: true

blueprints:
  default:
    extends: tercet:code-change
    workspace:
      setup: npm install --no-package-lock --ignore-scripts --no-audit
      setup_depends_on: [package.json]

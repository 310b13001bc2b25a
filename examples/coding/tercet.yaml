workspace:
  shell: true

blueprints:
  default:
    workspace:
      setup: npm install --no-package-lock --ignore-scripts --no-audit
      setup_depends_on: [package.json]
      pinned: [test]

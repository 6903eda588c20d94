import js from '@eslint/js'
import prettier from 'eslint-config-prettier'
import vue from 'eslint-plugin-vue'
import { defineConfig } from 'eslint/config'
import globals from 'globals'
import typescript from 'typescript-eslint'

const tests = ['**/*.test.ts', '**/testing/**']
const folders = (...names) => `(^#|^(\\.\\./)+)(${names.join('|')})/`
const platform = '^(node:|electron|better-sqlite3)'
const interfaceLibraries = '^(vue|pinia|chart\\.js|reka-ui)'

/** Forbids a layer the imports that point the wrong way. `typesOnly` may still lend it types. */
function layer(name, forbidden, typesOnly = []) {
  const message = `src/${name} may not import this: see the layers in docs/architecture.md.`
  const patterns = [
    ...forbidden.map((regex) => ({ regex, message })),
    ...typesOnly.map((regex) => ({ regex, message, allowTypeImports: true }))
  ]
  return {
    files: [`src/${name}/**`],
    ignores: tests,
    rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns }] }
  }
}

export default defineConfig(
  { ignores: ['out', 'dist', 'test-results', 'playwright-report', '**/*.generated.ts', '**/simd/assembly'] },
  js.configs.recommended,
  typescript.configs.strict,
  vue.configs['flat/recommended'],
  prettier,
  {
    rules: {
      eqeqeq: 'error',
      'vue/no-v-html': 'error',
      'vue/require-default-prop': 'off',
      '@typescript-eslint/consistent-type-imports': 'error',
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }]
    }
  },
  { files: ['**/*.{js,cjs}'], languageOptions: { globals: globals.node } },
  { files: ['**/*.cjs'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  {
    files: ['**/*.vue'],
    languageOptions: { globals: globals.browser, parserOptions: { parser: typescript.parser } }
  },
  {
    files: ['src/**/*.{ts,vue}'],
    ignores: tests,
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] }
  },
  {
    files: [...tests, 'e2e/**'],
    rules: { '@typescript-eslint/no-non-null-assertion': 'off', '@typescript-eslint/no-explicit-any': 'off' }
  },
  layer('core', [
    folders('files', 'tasks', 'contract', 'main', 'cli', 'preload', 'renderer'),
    platform,
    interfaceLibraries
  ]),
  layer('contract', [
    folders('files', 'tasks', 'main', 'cli', 'preload', 'renderer'),
    platform,
    interfaceLibraries
  ]),
  layer('files', [
    folders('tasks', 'contract', 'main', 'cli', 'preload', 'renderer'),
    '^(electron|better-sqlite3)',
    interfaceLibraries
  ]),
  layer('tasks', [
    folders('main', 'cli', 'preload', 'renderer'),
    '^(electron|better-sqlite3)',
    interfaceLibraries
  ]),
  layer('cli', [folders('main', 'preload', 'renderer'), '^(electron|better-sqlite3)', interfaceLibraries]),
  layer('main', [folders('cli', 'preload', 'renderer'), interfaceLibraries]),
  layer('preload', [folders('core', 'files', 'tasks', 'main', 'cli', 'renderer'), '^node:']),
  layer('renderer', [folders('files', 'tasks', 'main', 'cli', 'preload'), platform], [folders('core')])
)

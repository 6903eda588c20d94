import js from '@eslint/js'
import prettier from 'eslint-config-prettier'
import vue from 'eslint-plugin-vue'
import { defineConfig } from 'eslint/config'
import globals from 'globals'
import typescript from 'typescript-eslint'

const tests = ['**/*.test.ts', '**/testing/**']
const comparedTask = {
  selector: ':matches(BinaryExpression, SwitchCase) > Literal[value=/^(classify|regress)$/]',
  message: 'Use core/tasks/by-task.ts, so that the compiler lists what a new task lacks.'
}
const scannedColumns = {
  selector:
    'CallExpression[callee.property.name=/^(find|findIndex|some)$/]:matches([callee.object.name=/^(columns|features)$/], [callee.object.property.name=/^(columns|features)$/]) BinaryExpression[operator="==="]:matches([left.name="name"], [left.property.name="name"])',
  message: 'Use core/named.ts, which finds a name without a scan.'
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
    files: ['src/**/*.{ts,vue}'],
    ignores: [...tests, 'src/core/tasks/**', 'src/files/model-file/version-*.ts'],
    rules: {
      'no-restricted-syntax': ['error', comparedTask, scannedColumns],
      'vue/no-restricted-syntax': ['error', comparedTask, scannedColumns]
    }
  },
  {
    files: [...tests, 'e2e/**'],
    rules: { '@typescript-eslint/no-non-null-assertion': 'off', '@typescript-eslint/no-explicit-any': 'off' }
  },
  {
    files: ['src/files/model-file/version-*.ts'],
    rules: {
      'no-restricted-imports': [
        'error',
        { patterns: [{ regex: '^(?!zod$|\\./version-)', message: 'A stored format has its own schema.' }] }
      ]
    }
  }
)

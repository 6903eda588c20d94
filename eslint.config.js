import js from '@eslint/js'
import prettier from 'eslint-config-prettier'
import vue from 'eslint-plugin-vue'
import { defineConfig } from 'eslint/config'
import globals from 'globals'
import typescript from 'typescript-eslint'

const tests = ['**/*.test.ts', '**/testing/**']

/** A task's name may be tested only in ways that show what a new task lacks. */
const comparedTask = {
  selector: ':matches(BinaryExpression, SwitchCase) > Literal[value=/^(classify|regress|outliers)$/]',
  message: 'Use core/tasks/by-task.ts, so that the compiler lists what a new task lacks.'
}
const taskGuard = '/^(hasClasses|isRegression|findsOutliers)$/'
const testsTask = `:matches([test.callee.name=${taskGuard}], [test.argument.callee.name=${taskGuard}])`
const isNothing = (branch) =>
  `[${branch}.raw="null"], [${branch}.name="undefined"], [${branch}.type="ArrayExpression"][${branch}.elements.length=0]`
const choiceByGuard = {
  selector: `ConditionalExpression${testsTask}:not(${isNothing('consequent')}, ${isNothing('alternate')}), IfStatement${testsTask}[alternate]`,
  message: 'This gives every other task the same answer. Use byTask, needsTarget or a member of the task.'
}

const scannedColumns = {
  selector:
    'CallExpression[callee.property.name=/^(find|findIndex|some)$/]:matches([callee.object.name=/^(columns|features)$/], [callee.object.property.name=/^(columns|features)$/]) BinaryExpression[operator="==="]:matches([left.name="name"], [left.property.name="name"])',
  message: 'Use core/named.ts, which finds a name without a scan.'
}

/** Ways to squeeze several thoughts into one statement. */
const squeezed = [
  {
    selector: 'VariableDeclarator[id.type="ArrayPattern"][init.type="ArrayExpression"]',
    message: 'Declare each value in a statement of its own.'
  },
  {
    selector: 'SpreadElement > :matches(ObjectExpression, ArrayExpression)',
    message: 'Write the fields or items themselves, in place of spreading a literal.'
  },
  {
    selector:
      'CallExpression[callee.name="Number"] > :matches(BinaryExpression[operator=/^([<>]=?|[!=]==|in|instanceof)$/], UnaryExpression[operator="!"], LogicalExpression[operator="&&"], Identifier[name=/^(is|has|are|was)[A-Z]/], CallExpression:matches([callee.name=/^(is|has|are|was)[A-Z]/], [callee.property.name=/^(has|includes|some|every|test|startsWith|endsWith|is[A-Z].*)$/]))',
    message: 'Write what the condition chooses between, in place of turning it into a number.'
  },
  {
    selector: ':matches(ReturnStatement, ArrowFunctionExpression) > UnaryExpression[operator="void"]',
    message: 'Write the statement in a block, and return after it.'
  }
]
const everywhereInSource = [...squeezed, scannedColumns]
const outsideTasks = [...everywhereInSource, comparedTask, choiceByGuard]
const forbidding = (patterns) => ({
  'no-restricted-syntax': ['error', ...patterns],
  'vue/no-restricted-syntax': ['error', ...patterns]
})

/** These fit, draw, explain, store, export or describe the SVM itself. All other code asks the model. */
const readersOfSvm = [
  'src/core/{svm,pipeline,explain,view}/**',
  'src/core/labels/choose-rows.ts',
  'src/files/{model-file,export}/**',
  'src/presentation/{pictures/**,fit-notes.ts,model.ts,vector-table.ts}',
  'src/{cli/model-output.ts,worker/jobs/solver.ts}'
]

export default defineConfig(
  { ignores: ['out', 'dist', 'test-results', 'playwright-report', '**/*.generated.ts', '**/simd/assembly'] },
  js.configs.recommended,
  typescript.configs.strict,
  vue.configs['flat/recommended'],
  prettier,
  {
    rules: {
      ...forbidding(squeezed),
      eqeqeq: 'error',
      'object-shorthand': ['error', 'properties'],
      'no-useless-rename': 'error',
      'max-params': ['error', 4],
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
    rules: {
      ...forbidding(outsideTasks),
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }]
    }
  },
  {
    files: ['src/core/tasks/**', 'src/files/model-file/version-*.ts'],
    ignores: tests,
    rules: forbidding(everywhereInSource)
  },
  {
    files: ['src/**/*.{ts,vue}'],
    ignores: [...tests, ...readersOfSvm],
    rules: {
      'no-restricted-properties': [
        'error',
        { property: 'svm', message: 'Use a function of the model, from core/pipeline or core/explain.' }
      ]
    }
  },
  {
    files: [...tests, 'e2e/**'],
    rules: { '@typescript-eslint/no-non-null-assertion': 'off', '@typescript-eslint/no-explicit-any': 'off' }
  },
  {
    files: ['src/files/model-file/version-*.ts'],
    ignores: tests,
    rules: {
      'no-restricted-imports': [
        'error',
        { patterns: [{ regex: '^(?!zod$|\\./version-)', message: 'A stored format has its own schema.' }] }
      ]
    }
  }
)

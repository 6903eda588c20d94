// What each release stored still opens, and what it printed is still printed.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { gunzipSync } from 'node:zlib'
import { expect, showTab, test } from '../harness'
import {
  answersIn,
  answersInWindow,
  customers,
  fixture,
  flagsOf,
  libraryOf,
  newCustomers,
  succeed
} from './fixtures'

/** Reasons and prepared columns are compared word for word, but earlier releases called a missing value a gap. */
function withMissingForGap<Printed>(printed: Printed): Printed {
  return JSON.parse(
    JSON.stringify(printed).replaceAll(' is a gap"', ' is missing"').replaceAll('(gap)', '(missing)')
  )
}

/** Sentences may be reworded, and a solver may take another way to the same optimum. */
const mayChange = new Set(
  'message remedies solverReason fitSeconds steps gap residuals rowsByCase supportVectors'.split(' ')
)

/**
 * Release 1's intervals did not hold for grouped, ordered or skewed rows, and its folds by time counted a trend as
 * skill. Release 2's intervals over time left no room for drift.
 */
function corrected(release: string, isByTime: boolean): string[] {
  const intervals = ['intervals', 'recallInterval']
  if (release === '1') return isByTime ? [...intervals, 'r2', 'baseline'] : intervals
  return release === '2' && isByTime ? intervals : []
}

/** The changelog's upgrade steps: the flags that give a command the defaults that it had before version 2.0.0. */
function earlierDefaults(flags: string[]): string[] {
  const unless = (given: string[], ...added: string[]) =>
    given.some((flag) => flags.includes(flag)) ? [] : added
  if (flags.includes('outliers'))
    return ['--transform', 'none', ...unless(['--threshold'], '--threshold', '0')]
  const isRegression = flags.includes('value') || flags.includes('regress')
  return [
    ...unless(['--gap'], '--not-gap', 'age=-999'),
    ...unless(['--refit'], '--no-refit'),
    ...unless(['--basis'], '--loss', 'hinge'),
    ...unless(['--group-by', '--time-by'], '--split', 'random'),
    ...unless(['--transform'], '--transform', 'none'),
    ...(isRegression ? ['--total', 'free'] : unless(['--class-weight'], '--class-weight', 'equal'))
  ]
}

/** The changelog gives an upgrade step for each of these. */
const removedFlags = ['--edition']
const removedFields = ['.model.svm.solverReason']
const removedOutput = ['.search.best.scaleRounds', '.search.attempts.scaleRounds']

/** Release 2 said which edition of its rules had read a file. */
function withoutEdition<Reading extends { detected: { edition?: number } }>(reading: Reading) {
  const { edition, ...detected } = reading.detected
  return { ...reading, detected }
}

/** Each computed column of a release's dataset is now a step. */
function formulaSteps(columns: { name: string; computed?: { text: string } }[]) {
  return columns.flatMap(({ name, computed }) =>
    computed ? [{ kind: 'formula', name, text: computed.text }] : []
  )
}

/** A setting that a release left open, as null, is now stored as it was decided. */
function withoutOpenSettings<Stored>(stored: Stored): Stored {
  const isOpen = (name: string, value: unknown) =>
    value === null && ['task', 'positive', 'goal'].includes(name)
  return JSON.parse(JSON.stringify(stored, (name, value) => (isOpen(name, value) ? undefined : value)))
}

/** The flags --not-gap and --threshold each settle what a release warned about. */
function withoutAnsweredWarning(printed: { warnings: { code: string }[] }) {
  const answered = ['possible-gap-marker', 'too-many-flagged']
  return { ...printed, warnings: printed.warnings.filter(({ code }) => !answered.includes(code)) }
}

/**
 * Matches whatever has all of `released`, with its numbers the same to so many digits. Later releases may add fields.
 */
function like(released: unknown, digits: number, wrong: string[] = []): unknown {
  if (typeof released === 'number')
    return expect.closeTo(released, digits - Math.log10(Math.max(1, Math.abs(released))))
  if (Array.isArray(released)) return released.map((item) => like(item, digits, wrong))
  if (!released || typeof released !== 'object') return released
  return expect.objectContaining(
    Object.fromEntries(
      Object.entries(released).map(([key, value]) => [
        key,
        (mayChange.has(key) || wrong.includes(key)) && value !== null
          ? expect.any(value.constructor)
          : like(value, digits, wrong)
      ])
    )
  )
}

/** The fixtures are quoted for a POSIX shell, and on Windows a command is quoted otherwise. */
const wordsOf = (line: string) => line.replace(/['"]/g, '').trim().split(' ')

const keysIn = (value: unknown, path = ''): string[] =>
  value && typeof value === 'object'
    ? Object.entries(value).flatMap(([key, part]) =>
        Array.isArray(value) ? keysIn(part, path) : [`${path}.${key}`, ...keysIn(part, `${path}.${key}`)]
      )
    : []

for (const release of readdirSync(fixture()).filter((name) => /^\d+$/.test(name))) {
  const read = (...names: string[]) => JSON.parse(readFileSync(fixture(release, ...names), 'utf8'))
  const commands = read('commands.json')
  /** Version 2.0.0 is the third release. It changed the defaults, and added steps. */
  const isBeforeTwo = Number(release) < 3

  test.describe(`release ${release}`, () => {
    test('its flags are still there, and “inspect” says the same', () => {
      for (const [subcommand, flags] of Object.entries<string[]>(commands.flags))
        expect([...flagsOf(subcommand), ...removedFlags]).toEqual(expect.arrayContaining(flags))
      const inspected = JSON.parse(
        succeed(
          'inspect',
          customers,
          '--json',
          '--rows',
          '4',
          ...(isBeforeTwo ? ['--not-gap', 'age=-999'] : [])
        )
      )
      expect(inspected).toEqual(like(withoutAnsweredWarning(withoutEdition(commands.inspect)), 9))
    })

    for (const { name, subcommand, flags, json, answers, recipe } of commands.models) {
      test(
        `its ${name} model predicts the same, and its command gives the same`,
        { tag: '@long' },
        ({ unlaunched }) => {
          const path = fixture(release, 'models', `${name}.json`)
          expect(answersIn(succeed('predict', path, newCustomers))).toEqual(like(answers, 4))
          expect(wordsOf(succeed('export', path, '--format', 'command'))).toEqual(
            expect.arrayContaining(wordsOf(recipe))
          )
          expect(succeed('export', path, '--format', 'html')).toContain(json.target ?? 'Unusual rows')

          const again = unlaunched.file('again.json')
          const kernel = subcommand === 'auto' ? ['--kernel', 'rbf'] : []
          const upgrade = isBeforeTwo ? [...earlierDefaults(flags), ...kernel] : []
          const printed = JSON.parse(
            succeed(subcommand, customers, ...flags, ...upgrade, '--json', '--out', again)
          )
          expect([...keysIn(printed), ...removedOutput]).toEqual(expect.arrayContaining(keysIn(json)))
          // A better search, or a better way to learn scales, may find another model.
          if (json.converged && subcommand !== 'auto' && !flags.includes('--learn-scales'))
            expect(printed).toEqual(
              like(
                withMissingForGap(withoutAnsweredWarning(json)),
                2,
                corrected(release, flags.includes('--time-by'))
              )
            )
          const written = keysIn(JSON.parse(readFileSync(again, 'utf8')))
          const released = read('models', `${name}.json`)
          const expected = keysIn({ ...released, model: withoutAnsweredWarning(released.model) })
          expect([...written, ...removedFields]).toEqual(expect.arrayContaining(expected))
        }
      )
    }

    test('its model files import, and predict the same in the window', async ({ margin }) => {
      for (const { name, answers } of commands.models) {
        const { handle } = await margin.choose(fixture(release, 'models', `${name}.json`))
        const { id, settings } = await margin.call('model.import', { file: handle })
        expect(settings).toMatchObject(withoutOpenSettings(read('models', `${name}.json`).model.settings))
        expect(await answersInWindow(margin, id)).toEqual(like(answers, 4))
      }
    })

    if (!isBeforeTwo) {
      test('its steps give the same table, from their file and within a model', () => {
        const path = (name: string) => fixture(release, 'steps', name)
        const tables = ['--table', `new-customers=${newCustomers}`]
        expect(succeed('prepare', customers, '--steps', path('steps.json'), ...tables)).toBe(
          readFileSync(path('prepared.csv'), 'utf8')
        )
        expect(answersIn(succeed('predict', path('model.json'), customers, ...tables))).toEqual(
          like(read('steps', 'answers.json'), 4)
        )
      })
    }

    test('its library opens whole', async ({ unlaunched }) => {
      writeFileSync(libraryOf(unlaunched), gunzipSync(readFileSync(fixture(release, 'library.sqlite.gz'))))
      const margin = await unlaunched.launch()
      const { page } = margin
      const { datasets, models, remembered } = read('library.json')

      await expect(page.getByRole('textbox', { name: 'C', exact: true })).toHaveValue('7')
      await expect(page.locator('.picture [role=application]')).toBeVisible()
      expect(await margin.call('state.read', { key: `fit-${datasets[1].id}` })).toMatchObject({
        ...remembered,
        settings: withoutOpenSettings(remembered.settings)
      })
      await showTab(page, 'Compare')
      await expect(page.getByRole('main').getByText('Linear · C = 1').first()).toBeVisible()

      for (const { id, datasetId, scores, answers, runs = [], ...summary } of models) {
        const listed = await margin.call('model.list', { datasetId })
        expect(listed.find((model) => model.id === id)).toMatchObject({
          ...summary,
          settings: withoutOpenSettings(summary.settings)
        })
        const { holdout, crossValidation } = await margin.call('scores.model', { modelId: id })
        const mended = corrected(release, summary.settings.split.by === 'time')
        expect(holdout).toEqual(like(scores.holdout, 2, mended))
        // Releases 1 and 2 calibrated each fold in folds of its own, so a row near the threshold can change sides.
        const isCalibratedAnew = isBeforeTwo && summary.settings.probability && scores.crossValidation
        if (isCalibratedAnew) {
          const { rows, accuracy, rocAuc } = scores.crossValidation
          expect(crossValidation).toEqual(like({ accuracy, rocAuc }, 1.3))
          expect(crossValidation?.rows).toBe(rows)
        } else {
          expect(crossValidation).toEqual(like(scores.crossValidation, 2, mended))
        }
        expect(await margin.call('runs.list', { modelId: id })).toMatchObject(runs)
        expect(await answersInWindow(margin, id)).toEqual(like(answers, 4))
      }
      const curve = await margin.call('scores.learningCurve', { modelId: models[0].id, compute: true })
      expect(curve?.points.length).toBeGreaterThan(1)

      for (const dataset of datasets) {
        const { id, versionId, name, modelCount, rowCount, columns } = dataset
        const { options, detected, fileName } = withoutEdition(
          isBeforeTwo ? dataset : dataset.tables[0].files[0]
        )
        const listed = (await margin.call('library.datasets', null)).find((other) => other.id === id)
        expect(listed).toMatchObject({ versionId, name, modelCount, rowCount })
        const tables = isBeforeTwo ? [{ files: [{ fileName, options, detected }] }] : dataset.tables
        const description = { columns, rowCount, tables }
        const described = await margin.call('dataset.describe', { versionId })
        expect(described).toMatchObject(description)
        expect(described.steps).toEqual(isBeforeTwo ? formulaSteps(columns) : dataset.steps)

        const request = { datasetId: id, change: options }
        expect(await margin.call('data.unaskedChanges', request)).toBeNull()
        const reread = await margin.call('dataset.reread', request)
        expect(await margin.call('dataset.describe', reread)).toMatchObject(description)
      }
    })
  })
}

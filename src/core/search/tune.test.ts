import { describe, expect, test } from 'vitest'
import { crossValidate } from '../evaluate/cross-validation'
import { seededRandom } from '../numeric/random'
import { planFit } from '../pipeline/fit'
import { evaluateModel, fit, noisyTable, sampleTable, settingsFor, tableOf } from '../pipeline/testing/tables'
import { selectionMethods } from '../settings/selection'
import type { FitSettings } from '../settings/settings'
import { carrySettingsTo, tuningEffect } from '../settings/tuned'
import { foldSplits } from '../splits/split'
import type { Engine } from '../svm/engine'
import { localEngine } from '../svm/parallel/local-engine'
import { allRows, hasLevels, type Table } from '../table/table'
import { takeRows } from '../table/take-rows'
import { metrics } from '../tasks/metrics'
import { unattended } from '../work'
import type { SearchRunner } from './evaluator'
import { defaultSearchOptions, type SearchOptions } from './options'
import { changeFor } from './record'
import { tune } from './tune'

const iris = sampleTable('iris')
const species = iris.columns[4].name
const small = { costs: [0.1, 10], gammas: [0.1, 3] }

function runTune(
  table: Table,
  target: string,
  choices: Partial<FitSettings> = {},
  { engine = localEngine, work = unattended, ...options }: Partial<SearchOptions & SearchRunner<unknown>> = {}
) {
  return tune(
    table,
    settingsFor(table, target, { holdout: 0.2, folds: 3, ...choices }),
    { ...defaultSearchOptions, ...options },
    { engine, work }
  )
}

/** The same table, but for other features in `rows`. The target decides the split, so it stays. */
function scrambled(table: Table, target: string, rows: Int32Array): Table {
  const columns = structuredClone(table.columns)
  for (const column of columns.filter(({ name }) => name !== target)) {
    for (const row of rows) {
      if (hasLevels(column)) column.codes[row] = row % column.levels.length
      else column.values[row] = row % 3 ? 1e4 * row : NaN
    }
  }
  return { ...table, columns }
}

describe('the search', () => {
  test('scores a cell as cross-validation scores those settings', async () => {
    const table = noisyTable(200, 0.5)
    const { results } = await runTune(table, 'y', {}, small)
    expect(results).toHaveLength(4)
    for (const { candidate, metricValue } of results) {
      const { settings, target, trainingRows } = planFit(
        table,
        settingsFor(table, 'y', { holdout: 0.2, folds: 3, ...candidate }),
        localEngine
      )
      const { tested } = await crossValidate(
        { table, target, engine: localEngine },
        trainingRows,
        settings,
        unattended
      )
      expect(metricValue).toBeCloseTo((tested && metrics.accuracy.compute(tested)) ?? NaN, 10)
    }
  })

  test('widens to a γ past the initial grid, and refines there', async () => {
    const random = seededRandom(2)
    const x = Array.from({ length: 300 }, random)
    const { results, best } = await runTune(tableOf({ x, y: x.map((value) => Math.sin(120 * value)) }), 'y')
    const initial = results.filter(({ origin }) => origin === 'grid')
    expect(initial).toHaveLength(49)
    expect(best.candidate.gamma).toBeGreaterThan(
      Math.max(...initial.map(({ candidate }) => candidate.gamma ?? 0))
    )
    expect(best.metricValue).toBeLessThan(
      0.5 * Math.min(...initial.map(({ metricValue }) => metricValue ?? Infinity))
    )
    expect(results.filter(({ origin }) => origin === 'refined')).toHaveLength(8)
  })

  test('takes the simplest of tied models, and does not widen along a plateau', async () => {
    const { best, tied, results } = await runTune(noisyTable(60, 20), 'y', {}, { vary: ['kernel'] })
    const perfect = results.filter(
      ({ metricValue, candidate }) => metricValue === 1 && candidate.kernel === 'linear'
    )
    expect(tied).toBeGreaterThan(20)
    expect(best.candidate).toMatchObject({
      kernel: 'linear',
      cost: Math.min(...perfect.map(({ candidate }) => candidate.cost))
    })
    expect(results.filter(({ origin }) => origin === 'widened')).toEqual([])
  })

  test('varies the degree and ε on request', async () => {
    const x = Array.from({ length: 60 }, (_, row) => row / 30 - 1)
    const table = tableOf({ x, y: x.map((value) => value ** 3 - 0.6 * value) })
    const { best, results } = await runTune(
      table,
      'y',
      { kernel: 'polynomial' },
      { vary: ['degree', 'epsilon'], costs: [10], gammas: [1] }
    )
    expect(results).toHaveLength(9)
    expect(best.candidate.degree).toBeGreaterThan(2)
    expect(best.candidate.epsilon).toBe(0.03)
  })

  test('passes over candidates that will not converge', async () => {
    const { results, best } = await runTune(
      noisyTable(150, 0),
      'y',
      { kernel: 'polynomial', degree: 12, folds: 2 },
      { gammas: [0.1, 10] }
    )
    expect(
      results.filter(({ flaw, metricValue }) => flaw === 'slow' && metricValue === null).length
    ).toBeGreaterThan(0)
    expect(best.flaw).toBeNull()
  })

  test('searches a long table on a sample', async () => {
    expect(await runTune(noisyTable(500, 1), 'y', {}, { ...small, mostRows: 100 })).toMatchObject({
      rows: 100,
      trainingRows: 400
    })
  })

  test('after a stop, compares every cell on the folds that all have finished', async () => {
    const work = { ...unattended, stopping: false }
    let results = 0
    const stopsInThirdFold: Engine = {
      ...localEngine,
      sweep: (sweeps, inner, onResult) =>
        localEngine.sweep(sweeps, inner, (result) => {
          onResult(result)
          work.stopping = ++results >= 2 * 49 + 7
        })
    }
    const search = await runTune(iris, species, { holdout: 0, folds: 5 }, { engine: stopsInThirdFold, work })
    expect(search).toMatchObject({ stopped: true, folds: 2, nested: null })
    expect(search.results.map(({ folds }) => folds)).toEqual(Array(49).fill(2))
    expect(search.best.metricValue).toBeGreaterThan(0.9)
  })

  test('follows the goal, and refuses one of another task', async () => {
    const metricWith = async (choices: Partial<FitSettings>) =>
      (await runTune(iris, species, choices, small)).metric
    expect([
      await metricWith({}),
      await metricWith({ classWeights: 'balanced' }),
      await metricWith({ goal: 'mcc' })
    ]).toEqual(['accuracy', 'balancedAccuracy', 'mcc'])
    await expect(metricWith({ goal: 'rmse' })).rejects.toThrow(/holds classes/)
  })

  test.each([
    [{ vary: ['epsilon'] }, /for regression/],
    [{ vary: ['degree'] }, /polynomial/]
  ] as [Partial<SearchOptions>, RegExp][])('refuses %o', async (options, message) => {
    await expect(runTune(iris, species, {}, options)).rejects.toThrow(message)
  })
})

describe('what the search may see', () => {
  test.each(selectionMethods)(
    'other held-out rows change neither the preparation, the selection (%s), the search nor the model',
    async (method) => {
      const penguins = sampleTable('penguins')
      const choices = { holdout: 0.3, folds: 3, select: { method, count: 3 } }
      const run = async (table: Table) => {
        const search = await runTune(table, 'sex', choices)
        const model = await fit(table, 'sex', { ...choices, ...changeFor(search, search.best) })
        const { scores } = await evaluateModel(table, model)
        return { search, model, scores }
      }
      const first = await run(penguins)
      const second = await run(scrambled(penguins, 'sex', first.model.data.holdoutRows))
      expect(second.search).toEqual(first.search)
      expect(second.model.preparation).toEqual(first.model.preparation)
      expect(second.model.svm).toEqual(first.model.svm)
      expect(second.scores.crossValidation?.accuracy).toBe(first.scores.crossValidation?.accuracy)
      expect(second.scores.holdout?.accuracy).toBeLessThan((first.scores.holdout?.accuracy ?? 0) - 0.2)
    }
  )

  test('without a holdout, each fold’s winner is chosen without the fold’s test rows', async () => {
    const table = noisyTable(90, 0.3)
    const { settings, target, trainingRows } = planFit(
      table,
      settingsFor(table, 'y', { folds: 3 }),
      localEngine
    )

    const { test: unseen } = foldSplits(table, target, trainingRows, { ...settings, folds: 3 })[1]
    const first = await runTune(table, 'y', { holdout: 0 })
    const second = await runTune(scrambled(table, 'y', unseen), 'y', { holdout: 0 })
    expect(first.nested).toHaveLength(3)
    expect(second.nested?.[1]).toEqual(first.nested?.[1])
    expect(second.nested).not.toEqual(first.nested)
  })

  test('on noise the search’s score flatters, and nested folds do not', async () => {
    const table = noisyTable(80, 0)
    const search = await runTune(table, 'y', { holdout: 0, folds: 4 })
    const model = await fit(table, 'y', { folds: 4, ...changeFor(search, search.best) })
    const { crossValidation } = (await evaluateModel(table, model)).scores
    expect(crossValidation?.estimate).toBe('nested')
    expect(crossValidation?.accuracy).toBeLessThan(
      Math.max(...search.results.map(({ metricValue }) => metricValue ?? 0)) - 0.03
    )
  })

  test('a score stays fair only while the rows and the choice are the search’s own', async () => {
    const effect = async (choices: Partial<FitSettings>, later: Partial<FitSettings>) => {
      const search = await runTune(iris, species, choices, small)
      return tuningEffect(
        settingsFor(iris, species, { folds: 3, ...choices, ...changeFor(search, search.best), ...later })
      )
    }
    expect(await effect({ holdout: 0.2 }, {})).toEqual({ holdout: 'unseen', crossValidation: 'optimistic' })
    expect(await effect({ holdout: 0.2 }, { seed: 2 })).toMatchObject({ holdout: 'optimistic' })
    expect(await effect({ holdout: 0.2 }, { task: 'regress' })).toMatchObject({ holdout: 'optimistic' })
    expect(await effect({ holdout: 0 }, { holdout: 0.2 })).toEqual({
      holdout: 'optimistic',
      crossValidation: 'optimistic'
    })
    expect(await effect({ holdout: 0 }, {})).toMatchObject({ crossValidation: 'nested' })
    expect(await effect({ holdout: 0 }, { cost: 7 })).toMatchObject({ crossValidation: 'optimistic' })
    expect(await effect({ holdout: 0 }, { folds: 4 })).toMatchObject({ crossValidation: 'optimistic' })
    const select = { method: 'top', count: 2, charted: true } as const
    expect(await effect({ holdout: 0 }, { select })).toMatchObject({ crossValidation: 'optimistic' })
    expect(await effect({ holdout: 0.2 }, { select, tuned: null })).toEqual({
      holdout: 'unseen',
      crossValidation: 'optimistic'
    })
    expect(await effect({ holdout: 0 }, { target: 'another' })).toBeNull()
  })

  test('a holdout is no longer unseen once the file is read with other rows', async () => {
    const search = await runTune(iris, species, {}, small)
    const settings = settingsFor(iris, species, { holdout: 0.2, folds: 3, ...changeFor(search, search.best) })
    const holdoutOn = (table: Table) => tuningEffect(carrySettingsTo(table, settings))?.holdout
    expect(holdoutOn({ ...iris, columns: iris.columns.slice(1) })).toBe('unseen')
    expect(holdoutOn(takeRows(iris, allRows(149)))).toBe('optimistic')
  })
})

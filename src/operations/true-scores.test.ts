// With no setting but the target, the reported score must be that of the saved model on new rows.
import { expect, test } from 'vitest'
import { predictRows } from '#core/pipeline/predict'
import { localEngine } from '#core/svm/parallel/local-engine'
import { metrics } from '#core/tasks/metrics'
import { readTarget, testPredictionsOf } from '#core/tasks/tasks'
import { readForModel } from '#core/update/training-overlap'
import { unattended } from '#core/work'
import { read } from '#files/read/testing/read'
import { findBestModel } from './best-model'
import { completeSettings } from './complete-settings'
import { Evaluator } from './evaluate'
import { traitTable } from './testing/trait-tables'
import { trainModel } from './train'

const RUNS = Number(process.env.TRUE_SCORE_RUNS ?? 30)
const SEED = Number(process.env.TRUE_SCORE_SEED ?? 1)
/** So many tables in a row get a plain fit, before one gets a search. */
const FITS_PER_SEARCH = 9

async function reportedAndTrue(run: number) {
  const { traits, target, known, fresh } = traitTable(1_000_000 * SEED + run)
  const { table } = await read(known)
  const { settings } = await completeSettings(table, { target }, unattended)
  const data = { name: 'table', table }
  const isSearched = run % (FITS_PER_SEARCH + 1) === FITS_PER_SEARCH
  const model = isSearched
    ? (
        await findBestModel(
          data,
          settings,
          { choices: { target }, effort: 'quick' },
          { engine: localEngine, work: unattended }
        )
      ).model
    : await trainModel(data, settings, { engine: localEngine, work: unattended })
  const scores = (await new Evaluator(table, model, localEngine, unattended).evaluation('holdout'))!

  const later = (await read(fresh)).table
  const truth = readTarget(later, { ...model.settings, extremes: 'keep' })
  const predictions = await predictRows(model, readForModel(model, later, 'model'), truth.rows, unattended)
  const onFreshRows = metrics[scores.goal].compute(testPredictionsOf(truth, truth.rows, predictions))!
  const [low, high] = scores.intervals[scores.goal]!
  return { run, ...traits, split: settings.split.by, goal: scores.goal, low, high, onFreshRows }
}

test(
  'at least 90% of the 95% intervals hold the score on fresh rows',
  async () => {
    const results = []
    for (let run = 0; run < RUNS; run++) results.push(await reportedAndTrue(run))
    const misses = results.filter(
      ({ low, high, onFreshRows }) => !(low <= onFreshRows && onFreshRows <= high)
    )
    if (process.env.TRUE_SCORE_RUNS) {
      const byStructure = Map.groupBy(results, ({ structure }) => structure)
      for (const [structure, own] of byStructure)
        console.log(
          `${structure}: ${own.filter((result) => !misses.includes(result)).length} of ${own.length} hold`
        )
    }
    const listed = misses.map((miss) => JSON.stringify(miss)).join('\n')
    expect(misses.length / RUNS, listed).toBeLessThanOrEqual(0.1)
  },
  10_000 * RUNS
)

// How many labels are saved by choosing rows near the boundary, and how many wrong labels the list of disputes finds.
import { chooseRowsToLabel, ROWS_IN_A_ROUND } from '#core/labels/choose-rows'
import { seededRandom, shuffle } from '#core/numeric/random'
import { meanOf } from '#core/numeric/statistics'
import type { Model } from '#core/pipeline/model'
import { predictRows } from '#core/pipeline/predict'
import { localEngine } from '#core/svm/parallel/local-engine'
import { allRows, cellAt, columnNamed, type LevelColumn, MISSING, type Table } from '#core/table/table'
import type { ClassPredictions } from '#core/tasks/predictions'
import { unattended } from '#core/work'
import { completeSettings } from '#operations/complete-settings'
import { Evaluator } from '#operations/evaluate'
import { findDisputes } from '#operations/labels'
import { trainModel } from '#operations/train'
import { formatPercent } from '#presentation/numbers'
import type { Bench } from '../support/bench'
import { type Dataset, findDataset, loadTable } from '../support/datasets'
import { checkTarget, startTable } from '../support/report'

const SEEDS = [1, 2, 3]
const TEST_ROWS = 1500
const FIRST_LABELS = 80
const RANDOM_LABELS = 400
const MAX_CHOSEN_LABELS = 250
const FLIPPED_SHARE = 0.02
const CHECKED_SHARE = 0.04

const labelsOf = (table: Table, target: string): LevelColumn => columnNamed(table, target) as LevelColumn

function withCodes(table: Table, target: string, codeOf: (code: number, row: number) => number): Table {
  const labels = labelsOf(table, target)
  const changed = { ...labels, codes: labels.codes.map(codeOf) }
  return { ...table, columns: table.columns.map((column) => (column === labels ? changed : column)) }
}

async function fitByDefault(table: Table, choices: { target: string; holdout?: number }): Promise<Model> {
  const { settings } = await completeSettings(table, choices, unattended)
  return trainModel({ name: 'labels', table }, settings, { engine: localEngine, work: unattended })
}

async function accuracyOf(model: Model, table: Table, rows: Int32Array): Promise<number> {
  const truth = columnNamed(table, model.settings.target)
  const { classes, labels } = (await predictRows(model, table, rows, unattended)) as ClassPredictions
  const right = labels.filter((label, at) => classes[label] === cellAt(truth, rows[at])).length
  return right / rows.length
}

/** Returns the accuracy after the random labels, and after each round of chosen ones. Both start from the same rows. */
async function labelOnce(dataset: Dataset, seed: number): Promise<{ random: number; chosen: number[] }> {
  const { target } = dataset
  const table = await loadTable(dataset)
  const order = shuffle(allRows(table.rowCount), seededRandom(seed, 'labels'))
  const testRows = order.slice(0, TEST_ROWS)
  const pool = order.slice(TEST_ROWS)
  function fitOn(labelled: Set<number>): Promise<Model> {
    const partly = withCodes(table, target, (code, row) => (labelled.has(row) ? code : MISSING))
    return fitByDefault(partly, { target, holdout: 0 })
  }

  const random = await accuracyOf(await fitOn(new Set(pool.slice(0, RANDOM_LABELS))), table, testRows)
  const labelled = new Set(pool.slice(0, FIRST_LABELS))
  const chosen: number[] = []
  while (labelled.size <= RANDOM_LABELS) {
    const model = await fitOn(labelled)
    chosen.push(await accuracyOf(model, table, testRows))
    const unlabelled = pool.filter((row) => !labelled.has(row)).sort()
    for (const { row } of await chooseRowsToLabel(model, { table, unlabelled }, ROWS_IN_A_ROUND, unattended))
      labelled.add(row)
  }
  return { random, chosen }
}

async function compareWithRandomLabels(bench: Bench): Promise<void> {
  const printRow = startTable('Accuracy', '400 random', '250 chosen', '400 chosen', 'labels to match')
  for (const name of ['spam', 'tickets'] as const) {
    const dataset = bench.wants(name) && findDataset(bench, name)
    if (!dataset) continue
    const runs: { random: number; chosen: number[] }[] = []
    for (const seed of SEEDS) runs.push(await labelOnce(dataset, seed))
    const random = meanOf(Float64Array.from(runs, (run) => run.random))
    const chosen = runs[0].chosen.map((_, round) =>
      meanOf(Float64Array.from(runs, (run) => run.chosen[round]))
    )
    const round = chosen.findIndex((accuracy) => accuracy >= random)
    const needed = round < 0 ? Infinity : FIRST_LABELS + round * ROWS_IN_A_ROUND
    const atLimit = chosen[Math.floor((MAX_CHOSEN_LABELS - FIRST_LABELS) / ROWS_IN_A_ROUND)]
    const accuracies = [random, atLimit, chosen[chosen.length - 1]]
    printRow(name, ...accuracies.map((accuracy) => formatPercent(accuracy)), String(needed))
    checkTarget(`${name}: at most ${MAX_CHOSEN_LABELS} chosen labels`, needed <= MAX_CHOSEN_LABELS)
  }
}

async function shareOfFlipsFound(dataset: Dataset, seed: number): Promise<number> {
  const clean = await loadTable(dataset)
  const order = shuffle(allRows(clean.rowCount), seededRandom(seed, 'flips'))
  const flipped = new Set(order.slice(0, FLIPPED_SHARE * clean.rowCount))
  const table = withCodes(clean, dataset.target, (code, row) => (flipped.has(row) ? 1 - code : code))
  const model = await fitByDefault(table, { target: dataset.target })
  const disputes = await findDisputes(new Evaluator(table, model, localEngine, unattended))
  const checked = disputes.slice(0, CHECKED_SHARE * table.rowCount)
  return checked.filter(({ row }) => flipped.has(row)).length / flipped.size
}

async function findFlippedLabels(bench: Bench): Promise<void> {
  for (const name of ['cells', 'spam'] as const) {
    const dataset = bench.wants(name) && findDataset(bench, name)
    if (!dataset) continue
    let found = 0
    for (const seed of SEEDS) found += (await shareOfFlipsFound(dataset, seed)) / SEEDS.length
    checkTarget(`${name}: ${formatPercent(found)} of the flipped labels are in the top 4%`, found >= 0.5)
  }
}

export default async function labels(bench: Bench): Promise<void> {
  await compareWithRandomLabels(bench)
  await findFlippedLabels(bench)
}
